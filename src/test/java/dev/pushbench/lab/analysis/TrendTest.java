package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pushbench.lab.result.Vitals;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
    /** Twenty minutes of readings, with the heap in megabytes at each second. */
    private static Optional<Trend> heap(int everySeconds, DoubleUnaryOperator megabytes) {
        List<Vitals> readings = IntStream.iterate(0, at -> at <= 1200, at -> at + everySeconds)
                .mapToObj(at ->
                        new Vitals(at, null, megabytes.applyAsDouble(at) * 1e6, null, null, null, null, null, null))
                .toList();
        return Trend.of(Vital.LIVE_HEAP, readings, 1200);
    }

    @Test
    void aLeakRises() {
        Trend trend = heap(15, at -> 30 + at / 120).orElseThrow();

        assertThat(trend.rising()).isTrue();
        assertThat(trend.perHour()).isCloseTo(30, within(1e-6));
    }

    @Test
    void fillingAtFirstAndOneSpikeAreLevel() {
        Trend trend =
                heap(15, at -> at == 1200 ? 200 : Math.min(80, 30 + at / 5)).orElseThrow();

        assertThat(trend.rising()).isFalse();
        assertThat(trend.late()).isEqualTo(80);
    }

    @Test
    void aFewReadingsAreNoTrend() {
        assertThat(heap(300, at -> 30)).isEmpty();
    }
}
