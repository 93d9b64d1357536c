package dev.pushbench.lab.shard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.measure.Payloads;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ScanCacheTest {
    private static final Payloads OURS = new Payloads(1, 140, 0, 140);

    private static String message(Payloads payloads, int sequence) {
        return "{\"data\":\"" + new String(payloads.make(3, sequence), ISO_8859_1) + "\"}";
    }

    private static List<String> cached(Payloads payloads, String text, int offset) {
        byte[] bytes = ("~".repeat(offset) + text + "~").getBytes(ISO_8859_1);
        List<String> found = new ArrayList<>();
        int stamps = ScanCache.ofThisThread().scan(payloads, bytes, offset, bytes.length - 1, into(found));
        assertThat(found).hasSize(stamps);
        return found;
    }

    private static Payloads.Finder into(List<String> found) {
        return (publisher, sequence, intact) -> found.add(publisher + "/" + sequence + (intact ? "" : " damaged"));
    }

    @Test
    void oneClientsDamagedCopyOfAKnownMessageIsSeen() {
        String whole = message(OURS, 7);
        String damaged = whole.substring(0, 140) + "!" + whole.substring(141);

        assertThat(cached(OURS, whole, 0)).containsExactly("3/7");
        assertThat(cached(OURS, damaged, 0)).containsExactly("3/7 damaged");
        assertThat(cached(OURS, whole, 5)).containsExactly("3/7");
    }

    @Test
    void anotherRunDoesNotFindAKnownMessage() {
        assertThat(cached(OURS, message(OURS, 7), 0)).containsExactly("3/7");
        assertThat(cached(new Payloads(2, 140, 0, 140), message(OURS, 7), 0)).isEmpty();
    }

    @Test
    void itFindsWhatAScanFindsWhateverCameBefore() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder();
            for (int count = random.nextInt(1, 5); count > 0; count--) {
                text.append(message(OURS, random.nextInt(8)));
            }
            switch (random.nextInt(4)) {
                case 0 -> text.setLength(random.nextInt(text.length()));
                case 1 -> text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
                default -> {}
            }
            List<String> expected = new ArrayList<>();
            OURS.scan(text.toString().getBytes(ISO_8859_1), 0, text.length(), into(expected));

            assertThat(cached(OURS, text.toString(), random.nextInt(9))).isEqualTo(expected);
        }
    }
}
