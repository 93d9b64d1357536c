package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * An event with the input as its name and arguments comes out as it went in, also from a poll's reply. Any other input
 * is read within its bounds or refused with a cause.
 */
public final class SocketIoPacketsFuzz {
    private static final JsonMapper JSON = new JsonMapper();

    private SocketIoPacketsFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        roundTrip(new String(input, UTF_8));
        Packet.parse(input, 0, input.length)
                .flatMap(packet -> Arguments.in(input, packet.dataFrom(), input.length))
                .ifPresent(event -> {
                    Arguments rest = event.rest(input);
                    assertThat(List.of(event.from(), rest.from(), rest.to(), input.length))
                            .isSorted();
                    event.name(input);
                    rest.lastString(input, 20);
                });
        try {
            new EngineIoPolling().unpack(input, 0, input.length, (bytes, from, to) -> {
                assertThat(List.of(0, from, to, bytes.length)).isSorted();
            });
            assertThat(Handshake.parse(input, 0, firstPacketOf(input)).longestSilence())
                    .isPositive();
        } catch (LabException refusal) {
            assertThat(refusal.getMessage()).startsWith("the server ");
        }
    }

    private static int firstPacketOf(byte[] reply) {
        return (new String(reply, ISO_8859_1) + "\036").indexOf('\036');
    }

    private static void roundTrip(String text) {
        String string = JSON.writeValueAsString(text);
        String arguments = "{\"a\":" + string + "},\"k1\"";
        byte[] reply = (SocketIoCodecTest.handshake(1, "") + "\036452-/n,17[" + string + "," + arguments + "]")
                .getBytes(UTF_8);
        List<byte[]> frames = new ArrayList<>();
        new EngineIoPolling()
                .unpack(reply, 0, reply.length, (bytes, from, to) -> frames.add(Arrays.copyOfRange(bytes, from, to)));
        assertThat(frames).hasSize(2);

        byte[] frame = frames.get(1);
        Packet packet = Packet.parse(frame, 1, frame.length).orElseThrow();
        assertThat(packet).isEqualTo(new Packet(Packet.Type.EVENT, 2, "/n", 17, 9));
        Arguments event = Arguments.in(frame, packet.dataFrom(), frame.length).orElseThrow();
        Arguments rest = event.rest(frame);
        assertThat(event.name(frame)).isEqualTo(text);
        assertThat(new String(frame, rest.from(), rest.to() - rest.from(), UTF_8))
                .isEqualTo(arguments);
        assertThat(rest.lastString(frame, 20)).isEqualTo("\"k1\"");
    }
}
