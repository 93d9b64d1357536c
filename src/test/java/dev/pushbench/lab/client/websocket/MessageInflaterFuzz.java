package dev.pushbench.lab.client.websocket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;

/**
 * Messages come out as they went in, whichever end in a final block and whatever earlier ones they refer to. Any other
 * input is inflated or refused with a cause.
 */
public final class MessageInflaterFuzz {

    private MessageInflaterFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Random random = new Random(Arrays.hashCode(input));
        MessageBuffer message = new MessageBuffer(InputBudget.ofThisProcess());
        MessageInflater inflater = new MessageInflater(true);
        String text = new String(input, ISO_8859_1);
        StringBuilder history = new StringBuilder();
        for (int n = 0; n < 30; n++) {
            // Each refers far back, and together they go round the window more than once.
            int from = Math.max(0, history.length() - 1 - random.nextInt(32_000));
            String plain = history.substring(from, Math.min(history.length(), from + 2000))
                    + random.longs(random.nextInt(200)).boxed().toList()
                    + text;
            byte[] wire = deflate(plain, history.toString(), random.nextInt(3));
            int cut = random.nextInt(wire.length + 1);
            inflater.inflate(Unpooled.wrappedBuffer(wire, 0, cut), false, message);
            inflater.inflate(Unpooled.wrappedBuffer(wire, cut, wire.length - cut), true, message);
            assertThat(new String(message.array(), 0, message.length(), ISO_8859_1))
                    .isEqualTo(plain);
            message.clear();
            history.append(plain);
        }
        try {
            inflater.inflate(Unpooled.wrappedBuffer(input), true, message);
        } catch (LabException | InputLimitException refusal) {
            assertThat(refusal.getMessage()).startsWith("the server sent");
        } finally {
            inflater.close();
        }
    }

    /** Ending 0 is a flush, 1 a final block alone, and 2 a final block and the empty one that RFC 7692 puts after it. */
    private static byte[] deflate(String plain, String history, int ending) {
        Deflater deflater = new Deflater(6, true);
        deflater.setDictionary(history.getBytes(ISO_8859_1));
        deflater.setInput(plain.getBytes(ISO_8859_1));
        if (ending > 0) {
            deflater.finish();
        }
        byte[] wire = new byte[2 * plain.length() + 64];
        int length = deflater.deflate(wire, 0, wire.length, Deflater.SYNC_FLUSH);
        deflater.end();
        return Arrays.copyOf(wire, ending == 0 ? length - 4 : length + ending - 1);
    }
}
