package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CoresTest {
    @Test
    void theGeneratorKeepsOffTheServersPhysicalCores() {
        List<Integer> twoCoresOfTwoThreads = List.of(0, 2, 1, 3);

        assertThat(Cores.forGenerator(twoCoresOfTwoThreads, 1, processor -> processor % 2))
                .containsExactly(1, 3);
        assertThat(Cores.forGenerator(twoCoresOfTwoThreads, 3, processor -> processor % 2))
                .containsExactly(3);
        assertThat(Cores.forGenerator(twoCoresOfTwoThreads, 4, processor -> processor % 2))
                .isEmpty();
    }

    @Test
    void readsTheKernelsListOfProcessors() {
        assertThat(Cores.parseList("\t0-2,8")).containsExactly(0, 1, 2, 8);
    }
}
