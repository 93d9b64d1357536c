package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource({
        "200, 0, 25, 5000",
        "3, 0, 10, 30",
        "0.3333333333333333, 0, 30, 10",
        "0.3333333333333333, 0.99, 30, 10",
        "0.3333333333333333, 0.5, 1, 0",
        "300000, 0, 7, 2100000"
    })
    void countsTheMessagesThatFallWithinTheSpan(double rate, double phase, int seconds, int count) {
        assertThat(Schedule.steady(rate, phase, Duration.ofSeconds(seconds)).count())
                .isEqualTo(count);
    }

    @Test
    void dueTimesDoNotDrift() {
        Schedule schedule = Schedule.steady(3, 0.5, Duration.ofHours(24));
        schedule.startAt(-5_000);

        assertThat(schedule.dueAt(240_000)).isCloseTo(80_000_166_666_667L - 5_000, within(2L));
    }
}
