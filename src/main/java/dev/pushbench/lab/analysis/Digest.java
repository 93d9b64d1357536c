package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a result that {@code compare} judges, without its runs, so that very many results fit in memory.
 *
 * @param name what the user calls it
 * @param result with no runs
 * @param figures for each place, by label
 */
@API(status = INTERNAL)
public record Digest(String name, Result result, Counts counts, Map<Cell.Key, Map<String, Value>> figures) {
    static final String FAILED_RUNS = "failed runs";

    /** Of the runs. A search fails on purpose, and its failures are not counted. */
    public record Counts(long runs, long failed, long invalid, long doubted) {}

    /**
     * One figure of one result.
     *
     * @param estimate whose value is the mean of the repeats, which is what a comparison judges
     * @param bound whether the truth may be anywhere beyond it: a latency in doubt, or a capacity that was not reached
     * @param excused whether it counts a fault against which the transport makes no promise
     */
    public record Value(Estimate estimate, boolean bound, boolean failed, boolean excused) {}

    public static Digest of(String name, Analysis analysis) {
        Result result = analysis.result();
        Map<Cell.Key, Map<String, Value>> figures = new LinkedHashMap<>();
        for (Workload workload : analysis.workloads()) {
            for (Headroom held : analysis.headrooms(workload)) {
                figures.put(
                        new Cell.Key(workload, Change.ANY_SIZE, held.contender()),
                        Map.of(
                                ComparisonRule.CAPACITY.name(),
                                new Value(held.clients(), held.atLeast(), false, false)));
            }
        }
        long failed = 0;
        if (result.capacities().isEmpty()) {
            analysis.cells().forEach(cell -> figures.put(cell.key(), figures(cell)));
            failed = count(result, run -> run.verdict() == Verdict.FAIL);
        }
        return new Digest(
                name,
                new Result(
                        result.format(),
                        result.version(),
                        result.commit(),
                        result.startedAt(),
                        result.complete(),
                        result.command(),
                        result.plan(),
                        result.machine(),
                        List.of(),
                        List.of(),
                        result.error()),
                new Counts(
                        result.runs().size(),
                        failed,
                        count(result, run -> run.verdict() == Verdict.INVALID),
                        count(result, run -> run.verdict() != Verdict.INVALID && run.isDoubted())),
                figures);
    }

    /** Null if the result lacks it. */
    public @Nullable Value value(Cell.Key where, String label) {
        return figures.getOrDefault(where, Map.of()).get(label);
    }

    static String label(Fault fault) {
        return fault.label() + " messages";
    }

    private static Map<String, Value> figures(Cell cell) {
        Map<String, Value> figures = new HashMap<>();
        BiConsumer<String, @Nullable Estimate> enter = (label, found) -> {
            if (found != null) {
                figures.put(
                        label,
                        new Value(
                                found.withValue(found.mean()), found.atMost(), cell.failed(), isExcused(cell, label)));
            }
        };
        Metric.ALL.stream()
                .filter(metric -> metric.rule().isPresent())
                .flatMap(metric -> Stream.of(metric, metric.fallback()))
                .forEach(metric -> enter.accept(metric.label(), cell.estimate(metric)));
        GroupFigures.of(cell).forEach(enter);
        for (Fault fault : Fault.values()) {
            enter.accept(
                    label(fault),
                    Estimate.of(cell.valid().stream()
                            .map(RunResult::delivery)
                            .filter(delivery -> delivery != null && delivery.expected() > 0)
                            .map(delivery -> 100.0 * fault.count(delivery) / delivery.expected())
                            .toList()));
        }
        if (!cell.valid().isEmpty()) {
            double share = 100.0 * cell.count(Verdict.FAIL) / cell.valid().size();
            enter.accept(FAILED_RUNS, Estimate.of(List.of(share)));
        }
        return figures;
    }

    private static boolean isExcused(Cell cell, String label) {
        return GroupFigures.isLabel(label)
                ? GroupFigures.metric(label).isFault() && cell.excuses(Fault.LOST)
                : Stream.of(Fault.values()).anyMatch(fault -> label.equals(label(fault)) && cell.excuses(fault));
    }

    private static long count(Result result, Predicate<RunResult> kind) {
        return result.runs().stream().filter(kind).count();
    }
}
