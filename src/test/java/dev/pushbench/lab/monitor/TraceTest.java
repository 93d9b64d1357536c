package dev.pushbench.lab.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class TraceTest {
    @Test
    void aMillionReadingsFitAndKeepTheirMeanAndPeaks() {
        Trace trace = new Trace();
        for (int second = 1; second <= 1_000_000; second++) {
            trace.add(new Reading(second, 1, second % 2 * 2, second == 777 ? 900 : 100, 4, 1));
        }

        assertThat(trace.steps()).hasSizeBetween(Trace.CAPACITY / 2, Trace.CAPACITY);
        assertThat(trace.steps().subList(0, trace.steps().size() - 1)).allMatch(step -> step.seconds() == 2048);
        Reading whole = trace.whole().orElseThrow();
        assertThat(whole.seconds()).isEqualTo(1_000_000);
        assertThat(whole.cpuCores()).isCloseTo(1, within(1e-9));
        assertThat(whole.residentBytes()).isEqualTo(900);
        assertThat(trace.peakCpuCores()).isEqualTo(2);
    }
}
