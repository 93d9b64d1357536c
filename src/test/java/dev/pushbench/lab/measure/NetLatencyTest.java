package dev.pushbench.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class NetLatencyTest {
    private static final long MS = 1_000_000;

    private final Stalls stalls = new Stalls();
    private final NetLatency net = new NetLatency(stalls);

    private void beat(long due, long ran) {
        stalls.beat(due * MS, ran * MS, (ran + 10) * MS);
    }

    private long netMillis(long due, long takenUp, long arrival) {
        return net.of(due * MS, takenUp * MS, arrival * MS) / MS;
    }

    @Test
    void onePauseOfPublisherAndReaderCountsOnce() {
        beat(0, 850);
        beat(2495, 2495);

        assertThat(netMillis(0, 850, 2500)).isEqualTo(1650);
    }

    @Test
    void aPauseBeforeTheMessageWasDueCountsForNothing() {
        beat(0, 850);
        beat(3495, 3495);

        assertThat(netMillis(1000, 1000, 3500)).isEqualTo(2500);
    }

    @Test
    void aStallAfterTheMessageArrivedCountsForNothing() {
        beat(100, 900);
        beat(910, 950);

        assertThat(netMillis(0, 0, 80)).isEqualTo(80);
        assertThat(netMillis(0, 0, 130)).isEqualTo(100);
    }

    @Test
    void aLoopThatIsAlwaysALittleBehindDoesNotExcuseALongWait() {
        for (long due = 0; due < 2400; due += 50) {
            beat(due, due + 40);
        }

        assertThat(netMillis(0, 0, 2420)).isEqualTo(2420 - 40 - 20);
    }

    @Test
    void aMessageBehindTheGeneratorsBurstIsChargedFromTheEndOfThat() {
        beat(0, 1000);
        beat(1295, 1295);
        assertThat(netMillis(0, 1000, 1300)).isZero();
        assertThat(netMillis(900, 1000, 1300)).isZero();
        assertThat(netMillis(1010, 1010, 1302)).isEqualTo(2);

        beat(3495, 3495);
        assertThat(netMillis(1400, 1400, 3500)).isEqualTo(2100);
    }

    @Property(seed = "12", tries = 300)
    void liesBetweenZeroAndTheLatency(
            @ForAll @IntRange(max = 500) int stallFrom,
            @ForAll @IntRange(max = 500) int stall,
            @ForAll @IntRange(max = 500) int late,
            @ForAll @IntRange(max = 500) int rest) {
        Stalls loop = new Stalls();
        loop.beat(stallFrom * MS, (stallFrom + stall) * MS, (stallFrom + stall + 10) * MS);
        long arrival = 200L + late + rest;

        assertThat(new NetLatency(loop).of(200 * MS, (200 + late) * MS, arrival * MS))
                .isBetween(0L, (arrival - 200 - late) * MS);
    }

    @Test
    void lateSendsAreFoundByTheirNumbers() {
        LateSends sends = new LateSends();
        sends.add(3, 9, 100 * MS, 70 * MS);
        sends.add(10, 10, 101 * MS, MS);
        sends.add(20, 21, 300 * MS, 100 * MS);

        assertThat(IntStream.of(2, 3, 9, 10, 19, 21, 22).mapToLong(n -> sends.takenUpAt(n, n * 10L * MS) / MS))
                .containsExactly(20L, 100L, 100L, 100L, 190L, 300L, 220L);
    }
}
