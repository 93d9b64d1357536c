package dev.pushbench.lab.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ClockTest {
    @Test
    void anOffsetIsWithinItsBoundHoweverUnevenTheTwoWays() {
        long ahead = 5_000_000_000L;
        ClockOffset offset = ClockOffset.measure(
                () -> {
                    long read = System.nanoTime() + ahead;
                    LockSupport.parkNanos(2_000_000);
                    return read;
                },
                10);

        assertThat(Math.abs(offset.nanos() - ahead)).isPositive().isLessThanOrEqualTo(offset.boundNanos());
        assertThat(offset.errorUntil(new ClockOffset(offset.nanos() + 3_000_000_000L, 7)))
                .isEqualTo(3_000_000_007L);
    }

    @Test
    void messagesThatRefuteABoundWidenIt() {
        ClockErrors.Evidence sound = new ClockErrors.Evidence(100, 500, 2000, 500, 2100, 0);
        ClockErrors.Evidence early = new ClockErrors.Evidence(100, 0, 0, 500, 1000, 4000);
        ClockErrors.Evidence slow = new ClockErrors.Evidence(100, 500, 2000, 500, 9000, 0);
        List<ClockErrors.Evidence> all = List.of(sound, early, slow);

        assertThat(ClockErrors.of(all, true)).containsExactly(100L, 4000L, 6000L);
        assertThat(ClockErrors.of(all, false)).containsExactly(100L, 4000L, 100L);
        assertThat(ClockErrors.ofLatency(all, List.of(100L, 4000L, 6000L))).isEqualTo(10_000);
    }

    @Test
    void clocksDoNotMatterToMessagesThatStayOnTheirWorker() {
        assertThat(ClockErrors.ofLatency(List.of(new ClockErrors.Evidence(9000, 500, 2000, 0, 0, 0)), List.of(9000L)))
                .isZero();
    }
}
