package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateShareTest {
    @ParameterizedTest
    @CsvSource({"0, 0, 30", "50, 0, 15", "50, 30, 5"})
    void aMessageIsLateHalfARoundTripAfterTheQuickest(double roundTrip, double jitter, double percent) {
        Histogram micros = new Histogram(3);
        micros.recordValueWithCount(25_000, 70);
        micros.recordValueWithCount(45_000, 15);
        micros.recordValueWithCount(75_000, 10);

        assertThat(LateShare.percent(Latency.of(micros, 5), new Distance(roundTrip, jitter, null, 0.02, null)))
                .isEqualTo(percent);
    }
}
