package dev.pushbench.lab.experiment;

import dev.pushbench.lab.experiment.Experiment.Finding;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides which results fail the build. */
final class FailurePolicy {
    private FailurePolicy() {}

    /** Why the run fails the build; empty if it does not. */
    static Optional<String> objection(Plan plan, RunResult run) {
        boolean fails = switch (plan.settings().text(Setting.FAIL_ON)) {
            case "never" -> false;
            case "objective" -> plan.isSearch() ? hasFault(plan, run) : run.verdict() != Verdict.PASS;
            default -> hasFault(plan, run);
        };
        return fails ? Optional.of(String.join("; ", run.reasons())) : Optional.empty();
    }

    /** How every run and search stands with the build. */
    static List<Finding> findings(Plan plan, Result result) {
        List<Finding> findings = new ArrayList<>();
        result.runs().forEach(run -> findings.add(new Finding(run.id(), objection(plan, run))));
        result.capacities()
                .forEach(search -> findings.add(
                        new Finding(search.scenario() + " " + search.transport(), objection(plan, search, result))));
        nothingMeasured(plan, result).ifPresent(why -> findings.add(new Finding(plan.name(), Optional.of(why))));
        return findings;
    }

    /** Present if the build fails only because the generator spoiled the whole plan, or the whole of a search. */
    static Optional<String> nothingMeasured(Plan plan, Result result) {
        if (neverFails(plan) || result.runs().stream().anyMatch(run -> hasFault(plan, run))) {
            return Optional.empty();
        }
        if (!plan.isSearch()) {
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

    private static Optional<String> objection(Plan plan, Capacity search, Result result) {
        if (search.clients() > 0 || neverFails(plan)) {
            return Optional.empty();
        }
        return Optional.of((allInvalid(steps(search, result))
                        ? "no step could be measured: "
                        : "no number of clients met the objective: ")
                + search.detail());
    }

    private static boolean neverFails(Plan plan) {
        return plan.settings().text(Setting.FAIL_ON).equals("never");
    }

    private static boolean allInvalid(List<RunResult> runs) {
        return !runs.isEmpty() && runs.stream().allMatch(run -> run.verdict() == Verdict.INVALID);
    }

    private static List<RunResult> steps(Capacity search, Result result) {
        return result.runs().stream()
                .filter(run -> SearchKey.of(run).equals(SearchKey.of(search)))
                .toList();
    }

    private static boolean hasFault(Plan plan, RunResult run) {
        Objective objective = plan.settings().objective().of(run.settings());
        Delivery delivery = run.delivery();
        if (plan.isSearch()) {
            // A search overloads on purpose, which explains loss and nothing else.
            Objective overloaded = new Objective(
                    objective.statistic(), objective.limitMs(), 1, objective.duplicates(), objective.reordering());
            return delivery != null && hasAuditFault(overloaded, delivery, run);
        }
        Publishes publishes = run.publishes();
        return delivery == null
                || publishes == null
                || hasAuditFault(objective, delivery, run)
                || (run.verdict() != Verdict.PASS && publishes.accepted() < publishes.scheduled());
    }

    private static boolean hasAuditFault(Objective objective, Delivery healthy, RunResult run) {
        return !objective.faults(healthy).isEmpty()
                || run.badClients().stream()
                        .anyMatch(bad -> !bad.faults(objective).isEmpty());
    }
}
