package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The input comes out of a message as it went in. As a stream it gives the same messages however it is cut, or is refused. */
public final class SplitterFuzz {
    private SplitterFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, ISO_8859_1);
        byte[] counted = ByteBuffer.allocate(8 + 2 * input.length)
                .putInt(input.length)
                .put(input)
                .putInt(input.length)
                .put(input)
                .array();
        for (int piece : new int[] {1, 7, counted.length}) {
            assertThat(messages(Split.LENGTH, counted, piece))
                    .isEqualTo(text.isEmpty() ? List.of() : List.of(text, text));
            assertThat(messages(Split.NONE, input, piece)).isEqualTo(text.isEmpty() ? List.of() : List.of(text));
            assertThat(messages(Split.LINES, input, piece))
                    .isEqualTo(Stream.of(text.split("\n", -1))
                            .filter(line -> !line.isEmpty())
                            .toList());
        }
        try {
            assertThat(messages(Split.LENGTH, input, 3))
                    .allMatch(text::contains)
                    .isEqualTo(messages(Split.LENGTH, input, input.length));
        } catch (InputLimitException refusal) {
            assertThat(refusal.getMessage()).contains("larger than the limit");
        }
    }

    private static List<String> messages(Split split, byte[] stream, int piece) {
        List<String> found = new ArrayList<>();
        InputBudget budget = InputBudget.ofThisProcess();
        Splitter splitter = new Splitter(
                split, budget, (bytes, from, to) -> found.add(new String(bytes, from, to - from, ISO_8859_1)));
        for (int at = 0; at < stream.length; at += piece) {
            splitter.read(stream, at, Math.min(at + piece, stream.length));
        }
        splitter.end();
        assertThat(budget.used()).isZero();
        return found;
    }
}
