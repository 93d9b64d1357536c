package dev.pushbench.lab.shard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecoveriesTest {
    private final Recoveries recoveries = new Recoveries(new RunState());

    @Test
    void aRefusedReconnectShowsItsCause() {
        recoveries.cutOff("it closed");
        recoveries.refused("the server answered 401");

        assertThat(recoveries.breaks().trouble(false, false))
                .hasValue(
                        "1 connections broke and did not come back: it closed; at the last attempt, the server answered 401");
        recoveries.back(1000);
        assertThat(recoveries.breaks().trouble(false, true)).isEmpty();
    }

    @Test
    void aPollThatIsAwayCountsOnlyIfMessagesAreMissingOrItGaveUp() {
        recoveries.cutOff("it closed");
        assertThat(recoveries.breaks().trouble(true, false)).isEmpty();
        assertThat(recoveries.breaks().trouble(true, true)).isPresent();
        assertThat(recoveries.breaks().awaitsAnyone()).isTrue();

        recoveries.gaveUp("too large");
        assertThat(recoveries.breaks().trouble(true, false)).get().asString().endsWith("too large");
        assertThat(recoveries.breaks().awaitsAnyone()).isFalse();
    }

    @Test
    void aClientBetweenTwoStreamsIsWaitedForAndIsNoTrouble() {
        recoveries.paused();
        assertThat(recoveries.breaks().awaitsAnyone()).isTrue();
        assertThat(recoveries.breaks().trouble(false, true)).isEmpty();

        recoveries.unpaused();
        assertThat(recoveries.breaks().awaitsAnyone()).isFalse();
        assertThat(recoveries.breaks().all().count()).isZero();
    }
}
