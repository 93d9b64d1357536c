package dev.pushbench.lab.client.framing.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Names the packets in a frame, for {@code check}. */
final class MqttTranscript {

    private static final Set<MqttMessageType> WITH_TEXT =
            Set.of(MqttMessageType.CONNECT, MqttMessageType.SUBSCRIBE, MqttMessageType.PUBLISH);

    private MqttTranscript() {}

    /** Empty unless the frame is whole packets. */
    static Optional<String> describe(byte[] frame, UnaryOperator<String> hideSecrets) {
        StringJoiner packets = new StringJoiner(", ");
        int start = 0;
        while (start < frame.length) {
            int end = MqttPackets.packetEnd(frame, start, frame.length);
            int code = (frame[start] & 0xFF) >> 4;
            if (end < 0 || end > frame.length || code == 0) {
                return Optional.empty();
            }
            MqttMessageType type = MqttMessageType.valueOf(code);
            int rest = start + 1;
            while (frame[rest] < 0) {
                rest++;
            }
            String text = hideSecrets.apply(new String(frame, rest + 1, end - rest - 1, UTF_8));
            packets.add(
                    WITH_TEXT.contains(type)
                            ? type + " "
                                    + text.replaceAll("[\\p{Cc}\uFFFD]+", " ").strip()
                            : type.name());
            start = end;
        }
        return Optional.of(packets.toString());
    }
}
