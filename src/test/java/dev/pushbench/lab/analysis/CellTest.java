package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class CellTest {
    @Test
    void mergesHistogramsAndNeverAveragesTheirPercentiles() {
        Cell cell = cell(MadeRun.of("ws", 10).repeats(1, 1, 100));

        assertThat(cell.estimate(Metric.P50).value()).isEqualTo(1);
        assertThat(cell.estimate(Metric.P99).value()).isCloseTo(100, within(0.1));
        assertThat(cell.estimate(Metric.P99).mean()).isCloseTo(34, within(0.1));
        assertThat(cell.estimate(Metric.P99).repeats()).isEqualTo(3);
    }

    @Test
    void aPercentileAmongLostMessagesIsInfinite() {
        Cell cell = cell(MadeRun.of("ws", 10).losing(50).repeats(1, 1));

        assertThat(cell.estimate(Metric.P50).value()).isEqualTo(1);
        assertThat(cell.estimate(Metric.P99).value()).isInfinite();
    }

    @Test
    void aRepeatInWhichNothingArrivedStillCounts() {
        Cell cell = cell(List.of(
                MadeRun.of("ws", 10).build(),
                MadeRun.of("ws", 10)
                        .repeat(2)
                        .latency(new Histogram(3))
                        .losing(1001)
                        .build()));

        assertThat(cell.estimate(Metric.P50).value()).isInfinite();
        assertThat(cell.estimate(Metric.LOSS).value()).isEqualTo(50);
    }

    @Test
    void invalidRunsCountForNothing() {
        Cell cell = cell(List.of(
                MadeRun.of("ws", 10).build(),
                MadeRun.of("ws", 10)
                        .repeat(2)
                        .latency(900)
                        .late()
                        .losing(5)
                        .verdict(Verdict.INVALID)
                        .build()));

        assertThat(cell.estimate(Metric.MAX).value()).isEqualTo(2);
        assertThat(cell.delivery().lost()).isZero();
        assertThat(cell.passed()).isTrue();
        assertThat(cell.stressed()).isFalse();
    }

    @Test
    void theTimelineLinesUpRepeatsWhereTheirLoadStarts() {
        Cell cell = cell(List.of(
                MadeRun.of("ws", 10).cpu(0.2, 1).build(),
                MadeRun.of("ws", 10).repeat(2).cpu(0.4, 1).build()));

        Map<Double, List<Double>> cpu = Timeline.of(cell.valid(), 100).stream()
                .collect(Collectors.toMap(Timeline.Step::at, step -> step.values(Timeline.Signal.CPU)));

        assertThat(cpu)
                .containsEntry(-0.25, List.of(0.0, 0.0))
                .containsEntry(0.25, List.of(0.2, 0.4))
                .containsEntry(9.75, List.of(0.2, 0.4))
                .containsEntry(10.25, List.of(0.0, 0.0));
        assertThat(Timeline.of(cell.valid(), 7)).hasSizeBetween(6, 8);
    }

    private static Cell cell(List<RunResult> runs) {
        return new Cell(runs);
    }
}
