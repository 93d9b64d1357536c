package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.Change.Outcome;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What changed from one result to another, beyond noise and beyond a tolerance. */
public final class Comparison {
    private final Analysis before;
    private final Analysis after;
    private final Tolerances tolerances;
    private final List<Change> changes = new ArrayList<>();
    private final List<Cell.Key> onlyBefore = new ArrayList<>();
    private final List<Cell.Key> onlyAfter = new ArrayList<>();

    public Comparison(Result before, Result after, Tolerances tolerances) {
        this.before = new Analysis(before);
        this.after = new Analysis(after);
        this.tolerances = tolerances;
        compareCells();
        compareCapacities();
        if (changes.isEmpty()) {
            throw new LabException(
                    "the results have nothing to compare: no figure is in both for the same scenario, variant, clients and contender");
        }
    }

    public Analysis before() {
        return before;
    }

    public Analysis after() {
        return after;
    }

    public List<Change> changes() {
        return List.copyOf(changes);
    }

    public List<Cell.Key> onlyBefore() {
        return List.copyOf(onlyBefore);
    }

    public List<Cell.Key> onlyAfter() {
        return List.copyOf(onlyAfter);
    }

    /** The worst of the changes. An unfinished new result cannot pass: what stopped it may be the regression. */
    public Outcome outcome() {
        return Stream.concat(
                        changes.stream().map(Change::outcome),
                        Stream.of(after.result().complete() ? Outcome.WITHIN : Outcome.UNCLEAR))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private void compareCells() {
        Map<Cell.Key, Cell> unmatched = new LinkedHashMap<>();
        after.cells().forEach(cell -> unmatched.put(cell.key(), cell));
        for (Cell old : before.cells()) {
            Cell now = unmatched.remove(old.key());
            Headroom oldSearch = before.headroom(old.workload(), old.contender());
            Headroom newSearch = after.headroom(old.workload(), old.contender());
            // Searches take their own steps and overload on purpose, so only sizes that both held are comparable.
            if (now != null && held(old, oldSearch) && held(now, newSearch)) {
                compareRuns(old, now);
            } else if (now == null && oldSearch == null) {
                onlyBefore.add(old.key());
            }
        }
        unmatched.keySet().stream()
                .filter(key -> after.headroom(key.workload(), key.contender()) == null)
                .forEach(onlyAfter::add);
    }

    private static boolean held(Cell cell, @Nullable Headroom search) {
        return search == null || (cell.clients() <= search.least() && cell.passed());
    }

    private void compareRuns(Cell old, Cell now) {
        Cell.Key where = old.key();
        int found = changes.size();
        newFaults(old, now);
        if (now.broken() > 0) {
            String cause = now.valid().stream()
                    .map(RunResult::error)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            boolean known = old.broken() > 0;
            changes.add(new Change.Fact(
                    where,
                    known ? Outcome.UNCLEAR : Outcome.WORSE,
                    now.broken() + " of " + now.valid().size() + " new runs broke"
                            + (known ? ", as old ones did: " : ": ") + cause));
        }
        if (old.valid().isEmpty() || now.valid().isEmpty()) {
            changes.add(new Change.Fact(
                    where, Outcome.UNCLEAR, "every " + (now.valid().isEmpty() ? "new" : "old") + " run is invalid"));
            return;
        }
        if (now.broken() == 0 && old.broken() == old.valid().size()) {
            changes.add(new Change.Fact(where, Outcome.BETTER, "the old runs broke and the new ones did not"));
        }
        if (changes.stream().skip(found).noneMatch(change -> change.outcome() == Outcome.WORSE)
                && old.delivered(before.result().plan().objective())) {
            // Work that was turned away is not expected to arrive, so the audit above cannot see it.
            now.firstFaulty(after.result().plan().objective())
                    .ifPresent(run -> changes.add(new Change.Fact(
                            where, Outcome.WORSE, "a new run failed: " + String.join("; ", run.reasons()))));
        }
        // A fault that the old result did not have was reported above, whatever its size.
        Metric.ALL.stream()
                .filter(metric ->
                        metric.mattersIn(List.of(old)) || (metric.equals(Metric.LOSS) && now.excuses(Fault.LOST)))
                .sorted(Comparator.comparing(metric -> !metric.isFault()))
                .forEach(metric ->
                        metric.rule().ifPresent(rule -> compare(old, now, rule, metric.commonTo(List.of(old, now)))));
        Map<String, Estimate> groupsNow = GroupFigures.of(now);
        GroupFigures.of(old)
                .forEach((label, was) -> compare(where, GroupFigures.rule(label), label, was, groupsNow.get(label)));
    }

    /** Invalid runs count here, as far as the generator cannot have caused what they show. */
    private void newFaults(Cell old, Cell now) {
        Delivery before = old.valid().isEmpty() ? Delivery.sumOf(old.runs()) : charged(old);
        Delivery charged = charged(now);
        Delivery all = Delivery.sumOf(now.runs());
        for (Fault fault : Fault.values()) {
            long certain = fault.count(charged);
            long count = certain > 0 ? certain : fault.count(all);
            if (count > 0 && fault.count(before) == 0 && !now.excuses(fault)) {
                changes.add(new Change.Fact(
                        old.key(),
                        certain > 0 ? Outcome.WORSE : Outcome.UNCLEAR,
                        String.format(
                                Locale.ROOT,
                                "%,d of %,d messages %s%s, and none before",
                                count,
                                all.expected(),
                                fault.label(),
                                certain > 0 ? "" : " while the generator was behind")));
            }
        }
    }

    private static Delivery charged(Cell cell) {
        return cell.runs().stream()
                .filter(run -> run.verdict() == Verdict.INVALID)
                .flatMap(run ->
                        Optional.ofNullable(run.delivery())
                                .map(all -> all.beyondGenerator(endedInSilence(run)))
                                .stream())
                .reduce(cell.delivery(), Delivery::plus);
    }

    /** Whether the subscribers stayed connected, and the last second or more of the drain brought nothing. */
    private static boolean endedInSilence(RunResult run) {
        PhaseSpan drain = run.phase("drain").orElse(null);
        if (drain == null || run.wire() == null || run.wire().disconnects() > 0) {
            return false;
        }
        List<Sample> last = run.series().stream()
                .filter(point -> point.at() > Math.max(drain.from(), drain.to() - 2) && point.at() <= drain.to())
                .toList();
        return last.size() >= 4 && last.stream().allMatch(point -> point.deliveriesPerSecond() == 0);
    }

    private void compare(Cell old, Cell now, ComparisonRule rule, Metric metric) {
        compare(old.key(), rule, metric.label(), old.estimate(metric), now.estimate(metric));
    }

    private void compare(
            Cell.Key where, ComparisonRule rule, String label, @Nullable Estimate was, @Nullable Estimate is) {
        if (was != null && is != null) {
            judge(where, rule, label, was, is)
                    .map(change -> discountUpperBounds(change, label, was, is))
                    .ifPresent(changes::add);
        }
    }

    /** A new bound within the tolerance still clears the server. Any other bound proves nothing. */
    private static Change discountUpperBounds(Change change, String label, Estimate was, Estimate is) {
        if (!was.atMost() && !is.atMost()) {
            return change;
        }
        boolean cleared = !was.atMost() && change.outcome().compareTo(Outcome.UNCLEAR) < 0;
        return new Change.Fact(
                change.where(),
                cleared ? Outcome.WITHIN : Outcome.UNCLEAR,
                label + " " + millis(was) + " -> " + millis(is) + "; the generator's own delay is much of it");
    }

    private static String millis(Estimate time) {
        return Double.isInfinite(time.mean())
                ? "lost"
                : String.format(Locale.ROOT, "%s%,.1f ms", time.atMost() ? "at most " : "", time.mean());
    }

    private void compareCapacities() {
        for (Workload workload : Stream.concat(before.workloads().stream(), after.workloads().stream())
                .distinct()
                .toList()) {
            for (Headroom old : before.headrooms(workload)) {
                Cell.Key where = new Cell.Key(workload, Change.ANY_SIZE, old.contender());
                Headroom now = after.headroom(workload, old.contender());
                if (now == null) {
                    onlyBefore.add(where);
                } else {
                    judge(where, ComparisonRule.CAPACITY, "capacity", old.clients(), now.clients())
                            .map(change -> discountLowerBounds(change, old, now))
                            .ifPresent(changes::add);
                }
            }
            after.headrooms(workload).stream()
                    .filter(now -> before.headroom(workload, now.contender()) == null)
                    .forEach(now -> onlyAfter.add(new Cell.Key(workload, Change.ANY_SIZE, now.contender())));
        }
    }

    /** A capacity is the last size that held: the truth is up to a step higher, and for an "at least" any higher. */
    private Change discountLowerBounds(Change change, Headroom old, Headroom now) {
        double was = old.clients().mean();
        double is = now.clients().mean();
        if (change.outcome() != Outcome.WORSE && old.atLeast() && !now.atLeast() && is < was) {
            return new Change.Fact(
                    change.where(),
                    Outcome.UNCLEAR,
                    "the server now gives out below a size that was only a lower bound");
        }
        double precision = Double.parseDouble(after.result()
                        .plan()
                        .settings()
                        .getOrDefault(Setting.SEARCH_PRECISION.key(), "0%")
                        .replace("%", ""))
                / 100;
        if (change.outcome() == Outcome.WORSE
                && is * (1 + precision)
                        >= was - requireNonNullElse(tolerances.allowance(ComparisonRule.CAPACITY, was), 0.0)) {
            return new Change.Fact(
                    change.where(),
                    Outcome.UNCLEAR,
                    "the new search held fewer clients, but its steps are too coarse to tell; lower search-precision");
        }
        if (change.outcome() == Outcome.WORSE && now.atLeast()) {
            return new Change.Fact(
                    change.where(),
                    Outcome.UNCLEAR,
                    "the new search held fewer clients, but it was not the server that ended it");
        }
        if (change.outcome() == Outcome.BETTER && old.atLeast()) {
            return new Change.Fact(
                    change.where(), Outcome.WITHIN, "the new search went further than the old one could");
        }
        return change;
    }

    private Optional<Change> judge(Cell.Key where, ComparisonRule rule, String label, Estimate was, Estimate is) {
        Double allowance = tolerances.allowance(rule, was.mean());
        // An old percentile among lost messages is no baseline; the loss itself is compared.
        if (allowance == null || Double.isInfinite(was.mean())) {
            return Optional.empty();
        }
        Estimate.Interval harm = rule.higherIsBetter() ? was.minus(is) : is.minus(was);
        double measured = rule.higherIsBetter() ? was.mean() - is.mean() : is.mean() - was.mean();
        Outcome outcome;
        if (measured > allowance) {
            outcome = harm != null && harm.low() > allowance ? Outcome.WORSE : Outcome.UNCLEAR;
        } else if (harm == null || harm.high() > allowance) {
            outcome = Outcome.PROBABLY_WITHIN;
        } else {
            outcome = harm.high() < -allowance ? Outcome.BETTER : Outcome.WITHIN;
        }
        return Optional.of(
                new Change.Figure(where, outcome, label, rule.unit(), was.mean(), is.mean(), is.minus(was), allowance));
    }
}
