package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.YamlFile;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the {@code events} of a target file. */
final class EventsReader {
    private static final List<String> KEYS = List.of("sequence", "key", "time", "each", "ignore", "topic");
    private static final int LONGEST_TOPIC = 1000;

    private final YamlFile yaml;
    private final SourceReader sources;

    EventsReader(TemplateReader templates) {
        this.yaml = templates.yaml;
        this.sources = new SourceReader(templates);
    }

    Events read(Node node) {
        Section section = new Section(yaml, node, KEYS);
        if (section.has("key") && !section.has("sequence")) {
            throw yaml.error(
                    section.get("key"), "'key' needs 'sequence' too, since it says which count an event is in");
        }
        String topic = section.line("topic");
        if (topic != null && (topic.isEmpty() || topic.length() > LONGEST_TOPIC)) {
            throw yaml.error(section.get("topic"), "topic: use 1 to 1,000 characters");
        }
        return new Events(
                topic,
                section.read("each", sources::path),
                source(section, "sequence"),
                source(section, "key"),
                source(section, "time"),
                section.pattern("ignore"));
    }

    private Protocol.@Nullable Source source(Section events, String key) {
        return events.read(
                key,
                node -> sources.read(
                        new Section(yaml, node, SourceReader.MESSAGE_KEYS), SourceReader.MESSAGE_KEYS, key));
    }
}
