package dev.pushbench.lab.client.framing.nats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import java.util.ArrayList;
import java.util.List;

/** The input comes out of a message as it went in, however frames cut it. As operations, it is read or refused with a cause. */
public final class NatsParserFuzz {

    private NatsParserFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, ISO_8859_1);
        int size = input.length;
        byte[] wire = ("MSG a 1 " + size + "\r\n" + text + "\r\nping\r\nHMSG\ta 1 b  " + size + "\t" + 2 * size
                        + " \r\n" + text + text + "\r\n")
                .getBytes(ISO_8859_1);
        for (int piece : new int[] {1, 7, wire.length}) {
            assertThat(bodies(wire, piece)).containsExactly(text, "", text);
        }
        try {
            assertThat(bodies(input, 5)).allMatch(text::contains).isEqualTo(bodies(input, size));
        } catch (LabException | InputLimitException refusal) {
            assertThat(refusal.getMessage()).startsWith("the server sent");
        }
    }

    private static List<String> bodies(byte[] wire, int piece) {
        List<String> found = new ArrayList<>();
        NatsParser parser = new NatsParser(
                InputBudget.ofThisProcess(),
                (operation, bytes, from, to, bodyFrom, bodyTo) ->
                        found.add(new String(bytes, bodyFrom, bodyTo - bodyFrom, ISO_8859_1)));
        for (int at = 0; at < wire.length; at += piece) {
            parser.feed(wire, at, Math.min(at + piece, wire.length));
        }
        return found;
    }
}
