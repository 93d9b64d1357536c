package dev.pushbench.lab.client.framing.mqtt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.ArrayList;
import java.util.List;

/** The input comes out of a PUBLISH as it went in, however frames cut it. As packets, it is read or refused with a cause. */
public final class MqttPacketsFuzz {

    private MqttPacketsFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, ISO_8859_1);
        MqttTranscript.describe(input, words -> words)
                .ifPresent(words -> assertThat(words).doesNotContain("\0"));
        for (MqttVersion version : List.of(MqttVersion.MQTT_3_1_1, MqttVersion.MQTT_5)) {
            String rest = "\0\1t" + (version == MqttVersion.MQTT_5 ? "\0" : "") + text;
            byte[] wire =
                    ("\60" + length(rest.length()) + rest + "\320\0").repeat(2).getBytes(ISO_8859_1);
            for (int piece : new int[] {1, 7, wire.length}) {
                assertThat(payloads(version, wire, piece)).containsExactly(text, text);
            }
            try {
                assertThat(payloads(version, input, 5)).allMatch(text::contains);
            } catch (LabException | InputLimitException refusal) {
                assertThat(refusal.getMessage()).startsWith("the server sent");
            }
        }
    }

    private static String length(int bytes) {
        return bytes < 128 ? String.valueOf((char) bytes) : (char) (bytes % 128 + 128) + length(bytes / 128);
    }

    private static List<String> payloads(MqttVersion version, byte[] wire, int piece) {
        List<String> found = new ArrayList<>();
        MqttPackets packets = new MqttPackets(InputBudget.ofThisProcess(), (packet, bytes, from, to) -> {
            if (packet instanceof MqttPublishMessage message) {
                int size = message.payload().readableBytes();
                found.add(new String(bytes, to - size, size, ISO_8859_1));
                assertThat(found).endsWith(message.payload().toString(ISO_8859_1));
            }
        });
        packets.encode(MqttMessageBuilders.connect()
                        .protocolVersion(version)
                        .clientId("c")
                        .build())
                .release();
        for (int at = 0; at < wire.length; at += piece) {
            packets.feed(wire, at, Math.min(at + piece, wire.length));
        }
        return found;
    }
}
