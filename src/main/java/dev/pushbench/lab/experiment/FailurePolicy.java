package dev.pushbench.lab.experiment;

import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.experiment.Experiment.Finding;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Decides which results fail the build.
 *
 * @param hasNewcomers whether clients join under load; one that is turned away is owed nothing, so no audit shows it
 */
record FailurePolicy(String failOn, boolean isSearch, Objective objective, boolean hasNewcomers) {
    static FailurePolicy of(Plan plan) {
        return new FailurePolicy(
                plan.settings().text(Setting.FAIL_ON),
                plan.isSearch(),
                plan.settings().objective(),
                plan.cells().stream()
                        .flatMap(spec -> spec.groups().stream())
                        .anyMatch(group -> group.spec().settings().has(Setting.STAY)));
    }

    /** Why the run fails the build; empty if it does not. */
    Optional<String> objection(RunResult run) {
        boolean fails = switch (failOn) {
            case "never" -> false;
            case "objective" -> isSearch ? hasFault(run) : run.verdict() != Verdict.PASS;
            default -> hasFault(run);
        };
        return fails ? Optional.of(String.join("; ", run.reasons())) : Optional.empty();
    }

    /** Where the server is taken away on purpose. It may refuse publishes then, but its clients must get back in. */
    Optional<String> objectionBesidesRefusals(RunResult run) {
        Recovery recovery = run.recovery();
        boolean fails = hasDeliveryFault(run)
                || (run.verdict() != Verdict.PASS && recovery != null && recovery.reconnects() < recovery.breaks())
                || (failOn.equals("objective") && missesALimit(run));
        return fails && !neverFails() ? Optional.of(String.join("; ", run.reasons())) : Optional.empty();
    }

    /** Where there are groups, each is held to a limit on latency in place of the one that ranks. */
    private boolean missesALimit(RunResult run) {
        return run.judgedGroups().stream().anyMatch(group -> group.strain() > 1)
                || LimitCheck.all(objective, run).stream()
                        .skip(run.groups() == null ? 0 : 1)
                        .anyMatch(check -> check.outcome() != LimitCheck.Outcome.MET);
    }

    /** How every run and search stands with the build. */
    List<Finding> findings(Result result) {
        List<Finding> findings = new ArrayList<>();
        result.runs().forEach(run -> findings.add(new Finding(run.id(), objection(run))));
        result.capacities()
                .forEach(search -> findings.add(
                        new Finding(search.scenario() + " " + search.transport(), objection(search, result))));
        nothingMeasured(result)
                .ifPresent(why -> findings.add(new Finding(result.plan().name(), Optional.of(why))));
        return findings;
    }

    /** Present if the build fails only because the generator spoiled the whole plan, or the whole of a search. */
    Optional<String> nothingMeasured(Result result) {
        if (neverFails() || result.runs().stream().anyMatch(run -> hasFault(run))) {
            return Optional.empty();
        }
        if (!isSearch) {
            return Optional.of("every run was invalid, so nothing was measured")
                    .filter(why -> allInvalid(result.runs()));
        }
        List<Capacity> empty = result.capacities().stream()
                .filter(search -> search.clients() == 0)
                .toList();
        return !empty.isEmpty() && empty.stream().allMatch(search -> allInvalid(steps(search, result)))
                ? Optional.of("every step of a search was invalid, so its capacity was not measured")
                : Optional.empty();
    }

    private Optional<String> objection(Capacity search, Result result) {
        if (search.clients() > 0 || neverFails()) {
            return Optional.empty();
        }
        return Optional.of((allInvalid(steps(search, result))
                        ? "no step could be measured: "
                        : "no number of clients met the objective: ")
                + search.detail());
    }

    boolean neverFails() {
        return failOn.equals("never");
    }

    private static boolean allInvalid(List<RunResult> runs) {
        return !runs.isEmpty() && runs.stream().allMatch(run -> run.verdict() == Verdict.INVALID);
    }

    private static List<RunResult> steps(Capacity search, Result result) {
        return result.runs().stream()
                .filter(run -> SearchKey.of(run).equals(SearchKey.of(search)))
                .toList();
    }

    private boolean hasFault(RunResult run) {
        Objective own = objective.of(run.settings());
        Delivery delivery = run.delivery();
        if (isSearch) {
            // A search overloads on purpose, which explains loss and nothing else.
            return delivery != null && hasAuditFault(FailurePolicy::overloaded, own, delivery, run);
        }
        Publishes publishes = run.publishes();
        return publishes == null
                || hasDeliveryFault(run)
                || (hasNewcomers && run.connectMs() != null && run.connectMs().missing() > 0)
                || (run.verdict() != Verdict.PASS && publishes.accepted() < publishes.scheduled());
    }

    private boolean hasDeliveryFault(RunResult run) {
        Delivery delivery = run.delivery();
        return delivery == null
                || hasAuditFault(UnaryOperator.identity(), objective.of(run.settings()), delivery, run)
                || (run.streams() != null && !run.streams().allWhole());
    }

    private static Objective overloaded(Objective own) {
        return new Objective(own.statistic(), own.limitMs(), 1, own.duplicates(), own.reordering());
    }

    /** Each group has allowances of its own. */
    private static boolean hasAuditFault(
            UnaryOperator<Objective> eased, Objective objective, Delivery healthy, RunResult run) {
        boolean amongHealthy = run.groups() == null
                ? !eased.apply(objective).faults(healthy).isEmpty()
                : run.judgedGroups().stream()
                        .anyMatch(group -> !eased.apply(group.objective())
                                .faults(group.delivery())
                                .isEmpty());
        return amongHealthy
                || run.badClients().stream()
                        .anyMatch(bad -> !bad.faults(eased.apply(objective)).isEmpty());
    }
}
