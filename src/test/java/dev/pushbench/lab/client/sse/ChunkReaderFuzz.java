package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.LabException;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Any bytes are refused with a cause or read, and as a body they come back whole however they are chunked and cut. */
public final class ChunkReaderFuzz {
    private ChunkReaderFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            new ChunkReader((bytes, from, to) -> assertThat(to).isBetween(from, input.length))
                    .read(input, input.length);
        } catch (LabException refused) {
            assertThat(refused).hasMessageContaining("malformed");
        }

        SplittableRandom random = new SplittableRandom(Arrays.hashCode(input));
        ByteArrayOutputStream coded = new ByteArrayOutputStream();
        for (int at = 0, size; at < input.length; at += size) {
            size = 1 + random.nextInt(Math.min(300, input.length - at));
            coded.writeBytes(
                    (Integer.toHexString(size) + (random.nextBoolean() ? ";a=b\r\n" : "\n")).getBytes(US_ASCII));
            coded.write(input, at, size);
            coded.writeBytes("\r\n".getBytes(US_ASCII));
        }
        coded.writeBytes("0\r\n".getBytes(US_ASCII));

        byte[] wire = coded.toByteArray();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        ChunkReader reader = new ChunkReader((bytes, from, to) -> body.write(bytes, from, to - from));
        for (int at = 0, size; at < wire.length; at += size) {
            size = 1 + random.nextInt(Math.min(40, wire.length - at));
            assertThat(reader.read(Arrays.copyOfRange(wire, at, at + size), size))
                    .isEqualTo(at + size == wire.length);
        }
        assertThat(body.toByteArray()).isEqualTo(input);
    }
}
