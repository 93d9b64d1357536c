package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Which contenders to use for a workload, weighing latency first and then cost.
 *
 * @param figures those that were weighed
 * @param best one if it won, several if they tie, and none if a rival was not measured or none met the objective
 * @param others the rest of those that delivered
 */
@API(status = INTERNAL)
public record Choice(Ranking ranking, List<Metric> figures, List<Cell> best, List<Cell> others) {
    /** A smaller lead, however certain, should not outweigh what suits an application. */
    private static final double DECISIVE = 1.25;

    static Choice of(Ranking ranking, Metric latency) {
        List<Cell> passed = ranking.finding() == Ranking.Finding.INCOMPLETE
                ? List.of()
                : ranking.ranked().stream().filter(Cell::passed).toList();
        List<Metric> figures = Stream.concat(
                        Stream.of(latency, latency.key().equals(Metric.P50.key()) ? Metric.P99 : Metric.P50),
                        Metric.in(View.RECOMMENDATION).stream())
                .filter(metric -> ranking.ranked().stream().allMatch(cell -> isExact(cell.estimate(metric))))
                .toList();
        List<Cell> fastest = passed.stream()
                .filter(cell -> passed.stream().noneMatch(rival -> leads(rival, cell, ranking.metric())))
                .toList();
        List<Cell> best = fastest.stream()
                .filter(cell -> fastest.stream().noneMatch(rival -> beats(rival, cell, figures)))
                .toList();
        // Three can beat each other in a ring, which is a tie.
        List<Cell> chosen = best.isEmpty() ? fastest : best;
        return new Choice(
                ranking,
                figures,
                chosen,
                ranking.ranked().stream().filter(cell -> !chosen.contains(cell)).toList());
    }

    private static boolean isExact(@Nullable Estimate estimate) {
        return estimate != null && !estimate.atMost();
    }

    private static boolean beats(Cell one, Cell other, List<Metric> figures) {
        return figures.stream().anyMatch(metric -> leads(one, other, metric))
                && figures.stream().noneMatch(metric -> leads(other, one, metric));
    }

    private static boolean leads(Cell one, Cell other, Metric metric) {
        Estimate mine = one.estimate(metric);
        Estimate theirs = other.estimate(metric);
        return mine != null && theirs != null && mine.clearlyBelow(theirs) && mine.value() * DECISIVE <= theirs.value();
    }

    /** Whether the repeats tell the two apart by this figure, either way. */
    public static boolean differ(Cell one, Cell other, Metric metric) {
        Estimate mine = one.estimate(metric);
        Estimate theirs = other.estimate(metric);
        return mine != null && theirs != null && (mine.clearlyBelow(theirs) || theirs.clearlyBelow(mine));
    }
}
