package dev.pushbench.lab.client.framing.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.framing.TextRule;
import java.util.Optional;

/** MQTT's rules for text. */
final class MqttText {

    private static final int MOST_BYTES = 65_535;

    static final TextRule STRING = MqttText::problemWithString;
    static final TextRule TOPIC = MqttText::problemWithTopic;
    static final TextRule FILTER = MqttText::problemWithFilter;

    private MqttText() {}

    private static Optional<String> problemWithString(String text) {
        return text.getBytes(UTF_8).length > MOST_BYTES
                ? Optional.of("MQTT allows 65,535 bytes here")
                : Optional.empty();
    }

    private static Optional<String> problemWithTopic(String topic) {
        return topic.contains("+") || topic.contains("#")
                ? Optional.of("a topic to publish to cannot hold + or #")
                : problemWithFilter(topic);
    }

    private static Optional<String> problemWithFilter(String filter) {
        if (filter.isEmpty()) {
            return Optional.of("it cannot be empty");
        }
        String[] levels = filter.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            boolean wildcard = levels[i].equals("+") || (levels[i].equals("#") && i == levels.length - 1);
            if (!wildcard && (levels[i].contains("+") || levels[i].contains("#"))) {
                return Optional.of("+ must be a whole level, and # the whole last level");
            }
        }
        return problemWithString(filter);
    }
}
