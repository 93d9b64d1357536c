package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ByteSearchTest {
    @Property(seed = "3", tries = 2000)
    void findsWhatAPlainLoopFinds(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = new byte[80];
        int range = random.nextBoolean() ? 24 : 128;
        for (int i = 0; i < bytes.length; i++) {
            // Neighbours of the wanted bytes, and the same with the high bit set, are what could be mistaken.
            bytes[i] = (byte) (random.nextInt(range) + (random.nextBoolean() ? 0x80 : 0));
        }
        int to = random.nextInt(bytes.length + 1);
        int from = random.nextInt(to + 1);
        int first = IntStream.range(from, to)
                .filter(at -> bytes[at] == '\n' || bytes[at] == '\r')
                .findFirst()
                .orElse(to);

        assertThat(ByteSearch.either(bytes, from, to, '\n', '\r')).isEqualTo(first);
        assertThat(ByteSearch.lineEnd(bytes, from, to)).isEqualTo(first);
    }
}
