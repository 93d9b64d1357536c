package dev.pushbench.lab.client.framing.stomp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import java.util.ArrayList;
import java.util.List;

/**
 * Frames with the input as their body, or as a header, come out as they went in, however messages cut them. Any other
 * input is passed on or refused with a cause.
 */
public final class StompFramesFuzz {

    private StompFramesFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, ISO_8859_1);
        List<String> frames = List.of(
                "MESSAGE\r\ncontent-length:" + input.length + "\r\ncontent-length:1\r\n\r\n" + text + "\0",
                "RECEIPT\nid:" + text.replaceAll("[\r\n]", "") + "\n\n\0",
                "MESSAGE\n\n" + text.replace("\0", "") + "\0");
        byte[] wire = ("\n" + String.join("\r\n", frames) + frames.get(0) + "\n").getBytes(ISO_8859_1);
        for (int piece : new int[] {1, 2, 7, input.length + 1, wire.length}) {
            assertThat(split(wire, piece)).containsExactly(frames.get(0), frames.get(1), frames.get(2), frames.get(0));
        }
        try {
            assertThat(split(input, 5)).allMatch(text::contains);
        } catch (LabException | InputLimitException refusal) {
            assertThat(refusal.getMessage()).startsWith("the server sent");
        }
    }

    private static List<String> split(byte[] wire, int piece) {
        List<String> found = new ArrayList<>();
        StompFrames frames = new StompFrames(InputBudget.ofThisProcess(), (bytes, from, to, bodyFrom, bodyTo) -> {
            found.add(new String(bytes, from, to - from, ISO_8859_1));
            assertThat(new int[] {from, bodyFrom, bodyTo, to}).isSorted();
            if (bodyFrom > from) {
                assertThat(new String(bytes, from, bodyFrom - from, ISO_8859_1)).matches("([^\n]+\n)+\r?\n");
                assertThat(bytes[bodyTo]).isZero();
            }
        });
        for (int at = 0; at < wire.length; at += piece) {
            frames.feed(wire, at, Math.min(at + piece, wire.length));
        }
        return found;
    }
}
