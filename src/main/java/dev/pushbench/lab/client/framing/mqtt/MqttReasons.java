package dev.pushbench.lab.client.framing.mqtt;

import dev.pushbench.lab.client.http.ErrorText;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.Locale;
import java.util.function.Function;

/** Words a broker's reason codes. */
final class MqttReasons {

    /** A code from here on is a refusal, in an answer to SUBSCRIBE or PUBLISH. */
    static final int FIRST_FAILURE = 0x80;

    private MqttReasons() {}

    /** Each kind of packet has its own names for the codes. */
    static String describe(int code, Function<Byte, Enum<?>> names, MqttProperties properties, ErrorText errors) {
        MqttProperties.MqttProperty<?> words = properties.getProperty(MqttProperties.REASON_STRING);
        return "code " + code + name(code, names)
                + (words == null ? "" : ": " + errors.quote(words.value().toString()));
    }

    private static String name(int code, Function<Byte, Enum<?>> names) {
        try {
            String name = names.apply((byte) code)
                    .name()
                    .replace("CONNECTION_REFUSED_", "")
                    .replace("_5", "");
            return " (" + name.replace('_', ' ').toLowerCase(Locale.ROOT) + ")";
        } catch (IllegalArgumentException unknownCode) {
            return "";
        }
    }
}
