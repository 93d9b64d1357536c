package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures by which each group of a mix is compared, since a small one hardly moves those of the whole run. */
final class GroupFigures {
    /** No group's name has it. */
    private static final String SEPARATOR = ": ";

    private static final List<Metric> METRICS = List.of(Metric.LOSS, Metric.P50, Metric.P99);

    private GroupFigures() {}

    /** By labels such as {@code prices: p99}. */
    static Map<String, Estimate> of(Cell cell) {
        Map<String, Estimate> figures = new LinkedHashMap<>();
        List<GroupResult> all = cell.valid().stream()
                .flatMap(run -> run.judgedGroups().stream())
                .toList();
        for (List<GroupResult> repeats : Analysis.group(all, GroupResult::name)) {
            for (Metric metric : METRICS) {
                Estimate estimate = metric.isFault() ? loss(repeats) : latency(repeats, metric == Metric.P50 ? 50 : 99);
                if (estimate != null) {
                    figures.put(repeats.get(0).name() + SEPARATOR + metric.label(), estimate);
                }
            }
        }
        return figures;
    }

    private static @Nullable Estimate loss(List<GroupResult> repeats) {
        return Estimate.of(repeats.stream()
                .map(GroupResult::delivery)
                .filter(delivery -> delivery.expected() > 0)
                .map(delivery -> 100.0 * delivery.lost() / delivery.expected())
                .toList());
    }

    /** Repeats in doubt are left out where there are others, and else give an upper bound. */
    private static @Nullable Estimate latency(List<GroupResult> repeats, double percentile) {
        boolean doubted = repeats.stream().allMatch(GroupResult::isDoubted);
        Estimate estimate = Estimate.of(repeats.stream()
                .filter(group -> doubted || !group.isDoubted())
                .flatMap(group -> Stream.ofNullable(group.latencyMs()))
                .map(times -> requireNonNullElse(
                        Latency.percentile(times.decode(), times.missing(), percentile), Double.POSITIVE_INFINITY))
                .toList());
        return doubted && estimate != null ? estimate.asUpperBound() : estimate;
    }

    static boolean isLabel(String label) {
        return label.contains(SEPARATOR);
    }

    static Metric metric(String label) {
        return METRICS.stream()
                .filter(metric -> label.endsWith(SEPARATOR + metric.label()))
                .findFirst()
                .orElseThrow();
    }

    static ComparisonRule rule(String label) {
        return metric(label).rule().orElseThrow();
    }
}
