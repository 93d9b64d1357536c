package dev.pushbench.lab.measure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A message is found whole within any envelope, and is never called intact once one of its bytes has changed. */
public final class StampFuzz {

    private static final Payloads PAYLOADS = new Payloads(42, 30, 1, 300);

    private StampFuzz() {}

    public static void fuzzerTestOneInput(byte[] envelope) {
        int sequence = envelope.length % 256;
        byte[] message = PAYLOADS.make(7, sequence);
        int middle = envelope.length / 2;
        byte[] frame = ByteBuffer.allocate(envelope.length + message.length)
                .put(envelope, 0, middle)
                .put(message)
                .put(envelope, middle, envelope.length - middle)
                .array();
        int intact = countIntact(frame, sequence);
        assertThat(intact).isPositive();

        byte[] escaped =
                new String(frame, ISO_8859_1).replace("~", "\\" + "u007e").getBytes(ISO_8859_1);
        assertThat(countIntact(escaped, sequence)).isPositive();

        frame[middle + Math.floorMod(Arrays.hashCode(envelope), message.length)] ^= 1;
        assertThat(countIntact(frame, sequence)).isEqualTo(intact - 1);
    }

    private static int countIntact(byte[] frame, int wanted) {
        int[] count = {0};
        PAYLOADS.scan(frame, 0, frame.length, (publisher, sequence, intact) -> {
            if (publisher == 7 && sequence == wanted && intact) {
                count[0]++;
            }
        });
        return count[0];
    }
}
