package dev.pushbench.server.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.server.connection.Liveness.Verdict;
import org.junit.jupiter.api.Test;

class LivenessTest {
    private static final long SECOND = 1_000_000_000;
    private static final Liveness.Limits LIMITS = new Liveness.Limits(8 * SECOND, 16 * SECOND);

    private final Liveness liveness = new Liveness(0);

    private Verdict check(int second, long written, long waiting) {
        return liveness.check(second * SECOND, written, waiting, LIMITS);
    }

    @Test
    void aHeartbeatIsDueBeforeTheSilenceCanExceedItsLimit() {
        assertThat(check(1, 10, 0)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(7, 10, 0)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(8, 10, 0)).isEqualTo(Verdict.IDLE);
        assertThat(check(9, 11, 0)).isEqualTo(Verdict.ACTIVE);
    }

    @Test
    void oneByteTakenRestartsTheStallClockButMoreWritesDoNot() {
        check(1, 100, 50);
        assertThat(check(16, 100, 49)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(31, 200, 149)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(32, 200, 149)).isEqualTo(Verdict.STALLED);
    }

    @Test
    void laterPingsDoNotExtendTheTimeToAnswer() {
        liveness.heartbeatSent(0, 2, true);
        liveness.heartbeatSent(8 * SECOND, 4, true);
        assertThat(check(15, 4, 0)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(16, 4, 0)).isEqualTo(Verdict.STALLED);
        liveness.heard();
        assertThat(check(17, 4, 0)).isEqualTo(Verdict.IDLE);
    }

    @Test
    void aPingIsNotOverdueWhileTheClientWorksThroughABacklog() {
        liveness.heartbeatSent(0, 2, true);
        check(10, 100, 50);
        assertThat(check(20, 100, 10)).isEqualTo(Verdict.ACTIVE);
        assertThat(check(21, 100, 0)).isNotEqualTo(Verdict.STALLED);
    }
}
