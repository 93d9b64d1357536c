package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class EstimateTest {
    @Test
    void matchesStudentsTable() {
        // The deviation is sqrt(32 / 7), and t for 7 degrees of freedom is 2.364624.
        Estimate estimate = Estimate.of(List.of(2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0));

        assertThat(estimate.value()).isCloseTo(5, within(1e-12));
        assertThat(estimate.deviation()).isCloseTo(2.138090, within(1e-6));
        assertThat(estimate.interval().low()).isCloseTo(3.212512, within(1e-5));
        assertThat(estimate.interval().high()).isCloseTo(6.787488, within(1e-5));
    }

    @Test
    void twoRepeatsGiveAWideIntervalThatStopsAtZero() {
        Estimate.Interval interval = Estimate.of(List.of(1.0, 3.0)).interval();

        assertThat(interval.low()).isZero();
        assertThat(interval.high()).isCloseTo(2 + 12.7062, within(1e-3));
    }

    @Test
    void oneRepeatGivesNoInterval() {
        assertThat(Estimate.of(List.of(7.0)).interval()).isNull();
        assertThat(Estimate.of(List.of())).isNull();
    }

    @Test
    void matchesWelchsTestOnStudentsSleepData() {
        // R: t.test(extra ~ group, data = sleep)
        Estimate first = Estimate.of(List.of(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0));
        Estimate second = Estimate.of(List.of(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4));

        assertThat(first.minus(second).low()).isCloseTo(-3.3654832, within(1e-6));
        assertThat(first.minus(second).high()).isCloseTo(0.2054832, within(1e-6));
    }
}
