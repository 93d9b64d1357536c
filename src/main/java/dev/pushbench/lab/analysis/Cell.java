package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The repeats of one contender at one workload and size. Its figures leave out the invalid ones. */
public final class Cell {
    private final Key key;
    private final List<RunResult> runs;
    private final List<RunResult> valid;
    private final Map<String, Optional<Estimate>> estimates = new HashMap<>();

    public record Key(Workload workload, int clients, Contender contender) {
        static Key of(RunResult run) {
            return new Key(new Workload(run.scenario(), run.variant()), run.clients(), run.contender());
        }
    }

    Cell(List<RunResult> runs) {
        this.key = Key.of(runs.get(0));
        this.runs = List.copyOf(runs);
        this.valid =
                runs.stream().filter(run -> run.verdict() != Verdict.INVALID).toList();
    }

    public Key key() {
        return key;
    }

    public Workload workload() {
        return key.workload();
    }

    public int clients() {
        return key.clients();
    }

    public Contender contender() {
        return key.contender();
    }

    /** With the invalid ones. */
    public List<RunResult> runs() {
        return runs;
    }

    public List<RunResult> valid() {
        return valid;
    }

    public long count(Verdict verdict) {
        return runs.stream().filter(run -> run.verdict() == verdict).count();
    }

    /** Whether it has valid runs and all of them passed. */
    boolean passed() {
        return !valid.isEmpty() && !failed();
    }

    public boolean failed() {
        return count(Verdict.FAIL) > 0;
    }

    /** The valid runs that ended without figures. */
    public long broken() {
        return valid.stream().filter(run -> run.error() != null).count();
    }

    /** A run that broke counts too: its server cannot be said to have kept up. */
    boolean stressed() {
        return broken() > 0 || valid.stream().anyMatch(run -> Boolean.TRUE.equals(run.stressed()));
    }

    public @Nullable Estimate estimate(Metric metric) {
        return estimates
                .computeIfAbsent(metric.key(), unused -> Optional.ofNullable(metric.over(valid)))
                .orElse(null);
    }

    /** The valid runs that its times rest on: those without doubts, or else all. */
    private List<RunResult> timed() {
        return isDoubted()
                ? valid
                : valid.stream().filter(run -> !run.isDoubted()).toList();
    }

    /** Whether its times are only upper bounds. */
    public boolean isDoubted() {
        return runs.stream().anyMatch(RunResult::isDoubted)
                && valid.stream().allMatch(run -> run.isDoubted() || run.error() != null);
    }

    public Distribution latencies() {
        return Distribution.ofDeliveries(timed());
    }

    /** The sum over the valid runs. */
    public Delivery delivery() {
        return Delivery.sumOf(valid);
    }

    /** Whether its transport, or one of them, makes no promise against that fault. */
    boolean excuses(Fault fault) {
        return Objective.FLAWLESS.of(runs.get(0).settings()).allowedShare(fault) > 0;
    }

    /** Whether every valid run did all its work as the objective demands, however late. */
    boolean delivered(Objective objective) {
        return firstFaulty(objective).isEmpty();
    }

    /** A valid run that failed for more than a missed limit: it broke, lost messages, or turned work away. */
    public Optional<RunResult> firstFaulty(Objective objective) {
        return valid.stream()
                .filter(run -> run.verdict() == Verdict.FAIL && !onlyMissedLimits(run, objective))
                .findFirst();
    }

    private static boolean onlyMissedLimits(RunResult run, Objective objective) {
        if (run.groups() != null) {
            return run.judgedGroups().stream()
                            .allMatch(group ->
                                    group.objective().faults(group.delivery()).isEmpty())
                    && run.reasons().stream()
                                    .filter(reason ->
                                            run.judgedGroups().stream().noneMatch(group -> group.gave(reason)))
                                    .count()
                            == LimitCheck.furtherMisses(objective, run).size();
        }
        boolean late =
                run.latencyMs() != null && objective.measure(run.latencyMs().decode()) > objective.limitMs();
        int misses = (late ? 1 : 0) + LimitCheck.furtherMisses(objective, run).size();
        return run.error() == null
                && misses > 0
                && run.reasons().size() == misses
                && (run.delivery() == null
                        || objective.of(run.settings()).faults(run.delivery()).isEmpty());
    }

    /** How many cores its server could use; null if that is not known. */
    @Nullable
    Integer serverCores() {
        return valid.stream()
                .map(RunResult::server)
                .filter(Objects::nonNull)
                .map(ServerCost::cores)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
