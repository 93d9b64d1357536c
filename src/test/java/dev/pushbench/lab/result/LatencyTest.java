package dev.pushbench.lab.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LatencyTest {
    private static Histogram oneToHundredMicros() {
        Histogram micros = new Histogram(3);
        IntStream.rangeClosed(1, 100).forEach(micros::recordValue);
        return micros;
    }

    @Test
    void givesNearestRankPercentiles() {
        Latency latency = Latency.of(oneToHundredMicros(), 0);

        assertThat(List.of(latency.p50(), latency.p90(), latency.p99(), latency.p999(), latency.max()))
                .containsExactly(0.05, 0.09, 0.099, 0.1, 0.1);
        assertThat(latency.decode()).isEqualTo(oneToHundredMicros());
    }

    @Test
    void whatNeverArrivedRanksLast() {
        Latency latency = Latency.of(oneToHundredMicros(), 20);

        assertThat(latency.p50()).isEqualTo(0.06);
        assertThat(latency.p90()).isNull();
    }

    @Test
    void nothingArrivedIsNoFigure() {
        assertThat(Latency.of(new Histogram(3), 5)).isNull();
    }
}
