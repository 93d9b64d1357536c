package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecoveriesTest {
    private final Recoveries recoveries = new Recoveries(() -> false);

    @Test
    void aRefusedReconnectShowsItsCause() {
        recoveries.cutOff("it closed");
        recoveries.refused("the server answered 401");

        assertThat(recoveries.trouble(false, false))
                .hasValue(
                        "1 connections broke and did not come back: it closed; at the last attempt, the server answered 401");
        recoveries.back(1000);
        assertThat(recoveries.trouble(false, true)).isEmpty();
    }

    @Test
    void aPollThatIsAwayCountsOnlyIfMessagesAreMissingOrItGaveUp() {
        recoveries.cutOff("it closed");
        assertThat(recoveries.trouble(true, false)).isEmpty();
        assertThat(recoveries.trouble(true, true)).isPresent();
        assertThat(recoveries.awaitsAnyone()).isTrue();

        recoveries.gaveUp("too large");
        assertThat(recoveries.trouble(true, false)).get().asString().endsWith("too large");
        assertThat(recoveries.awaitsAnyone()).isFalse();
    }

    @Test
    void aClientBetweenTwoStreamsIsWaitedForAndIsNoTrouble() {
        recoveries.paused();
        assertThat(recoveries.awaitsAnyone()).isTrue();
        assertThat(recoveries.trouble(false, true)).isEmpty();

        recoveries.unpaused();
        assertThat(recoveries.awaitsAnyone()).isFalse();
        assertThat(recoveries.summary().breaks()).isZero();
    }
}
