package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** A result as a list of checks that passed or did not, for a build server. */
@API(status = INTERNAL)
public final class Gate {
    private static final String GENERATOR_LATE = "the generator itself ran ";

    public enum Status {
        PASSED,
        FAILED,
        /** It could not be told: the figure is missing, or the run is broken or invalid. */
        ERROR,
        /** It does not apply. */
        SKIPPED;

        boolean isBad() {
            return this == FAILED || this == ERROR;
        }
    }

    public record Check(String name, Status status, String message) {}

    /** The checks of one run, or of the plan as a whole. */
    public record Suite(String name, double seconds, List<Check> checks) {}

    private final Result result;
    private final boolean isSearch;

    private Gate(Result result) {
        this.result = result;
        this.isSearch = !result.capacities().isEmpty()
                || !result.plan().settings().getOrDefault("search", "false").equals("false");
    }

    /** The plan's own suite, and then one for each run. */
    public static List<Suite> of(Result result) {
        Gate gate = new Gate(result);
        return Stream.concat(Stream.of(gate.plan()), result.runs().stream().map(gate::run))
                .toList();
    }

    private Suite plan() {
        List<Check> checks = new ArrayList<>();
        checks.add(new Check(
                "every run was made",
                result.complete() ? Status.PASSED : Status.ERROR,
                result.complete()
                        ? Text.count(result.runs().size(), "run")
                        : "the plan is unfinished: " + requireNonNullElse(result.error(), "it has not ended")));
        Names names =
                new Names(result.capacities().stream().map(Capacity::contender).toList());
        for (Capacity search : result.capacities()) {
            checks.add(new Check(
                    Names.of(new Workload(search.scenario(), search.variant())) + " " + names.of(search.contender())
                            + " #" + search.repeat() + " meets the objective at some size",
                    search.clients() > 0 ? Status.PASSED : search.atLeast() ? Status.ERROR : Status.FAILED,
                    "it holds " + (search.atLeast() ? "at least " : "") + Text.count(search.clients(), "client") + "; "
                            + search.detail()));
        }
        return new Suite(result.plan().name(), 0, checks);
    }

    private Suite run(RunResult run) {
        Objective objective = result.plan().objective().of(run.settings());
        List<String> otherReasons = new ArrayList<>(run.reasons());
        List<Check> checks = new ArrayList<>();
        for (LimitCheck check : LimitCheck.all(objective, run)) {
            boolean ranks = check.limit().equals(objective.allLimits().get(0));
            if (ranks && run.groups() != null) {
                continue;
            }
            if (ranks && check.measured() != null && check.outcome() != LimitCheck.Outcome.MET) {
                otherReasons.removeIf(reason ->
                        reason.startsWith(objective.statistic() + " is ") || reason.startsWith(GENERATOR_LATE));
            }
            otherReasons.remove(check.message());
            checks.add(limit(run, check, ranks));
        }
        for (GroupResult group : run.judgedGroups()) {
            otherReasons.removeIf(group::gave);
            checks.add(group(run, group));
        }
        for (Fault fault : run.groups() == null ? List.of(Fault.values()) : List.<Fault>of()) {
            Delivery delivery = run.delivery();
            if (delivery != null) {
                objective.excess(fault, delivery).ifPresent(otherReasons::remove);
            }
            checks.add(fault(run, objective, fault));
        }
        checks.add(
                otherReasons.isEmpty()
                        ? new Check("no other fault", Status.PASSED, "")
                        : missed(run, "no other fault", String.join("; ", otherReasons), run.error() != null, true));
        return new Suite(
                run.id(), run.phases().stream().mapToDouble(PhaseSpan::to).max().orElse(0), checks);
    }

    private Check group(RunResult run, GroupResult group) {
        String name = group.name() + " meets its objective";
        if (group.verdict() == Verdict.PASS) {
            return new Check(name, Status.PASSED, GroupReport.objective(group));
        }
        boolean overloadExplains = Stream.of(Fault.values())
                .noneMatch(fault -> fault != Fault.LOST
                        && group.objective().excess(fault, group.delivery()).isPresent());
        return missed(
                run, name, String.join("; ", group.reasons()), group.verdict() == Verdict.INVALID, overloadExplains);
    }

    private Check limit(RunResult run, LimitCheck check, boolean ranks) {
        String name = check.limit().describe();
        if (check.outcome() == LimitCheck.Outcome.MET) {
            return new Check(name, Status.PASSED, check.message());
        }
        // Every objective has a latency limit, even for runs that send nothing.
        if (ranks && check.measured() == null && run.verdict() == Verdict.PASS) {
            return new Check(name, Status.SKIPPED, "the run timed no message");
        }
        return missed(run, name, check.message(), check.outcome() != LimitCheck.Outcome.MISSED, true);
    }

    private Check fault(RunResult run, Objective objective, Fault fault) {
        double share = objective.allowedShare(fault);
        String name =
                (share == 0 ? "none " : "at most " + Text.amount(100 * share, Unit.PERCENT) + " ") + fault.label();
        Delivery delivery = run.delivery();
        if (delivery == null) {
            return missed(run, name, "the run ended before its audit", true, true);
        }
        String message = Text.count(fault.count(delivery)) + " " + fault.label() + " of "
                + Text.count(delivery.expected()) + " expected";
        return objective.excess(fault, delivery).isEmpty()
                ? new Check(name, Status.PASSED, message)
                : missed(run, name, message, false, fault == Fault.LOST);
    }

    private Check missed(RunResult run, String name, String message, boolean unknown, boolean overloadExplains) {
        if (isSearch && overloadExplains) {
            return new Check(name, Status.SKIPPED, "a search goes beyond the capacity on purpose: " + message);
        }
        if (run.verdict() == Verdict.INVALID) {
            return new Check(name, Status.ERROR, "the run is invalid: " + message);
        }
        return new Check(name, unknown ? Status.ERROR : Status.FAILED, message);
    }
}
