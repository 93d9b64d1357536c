package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LateSendsTest {
    @Test
    void eachMessageHasTheTimeOfItsOwnBatchHoweverManyCameLater() {
        LateSends sends = new LateSends();
        SplittableRandom random = new SplittableRandom(5);
        List<Long> takenUp = new ArrayList<>();
        while (takenUp.size() < 12_000) {
            int first = takenUp.size();
            int size = random.nextInt(100) == 0 ? 1500 : 1 + random.nextInt(4);
            boolean late = random.nextBoolean();
            sends.add(first, first + size - 1, first + 1, late ? 5_000_000 : 0);
            takenUp.addAll(Collections.nCopies(size, late ? first + 1L : 0L));
        }

        assertThat(IntStream.range(0, takenUp.size())
                        .mapToObj(sequence -> sends.takenUpAt(sequence, 0))
                        .toList())
                .isEqualTo(takenUp);
    }
}
