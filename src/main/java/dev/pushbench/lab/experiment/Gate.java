package dev.pushbench.lab.experiment;

import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.Optional;

/** Decides which results fail the build. */
final class Gate {
    private Gate() {}

    /** Why the run fails the build; empty if it does not. */
    static Optional<String> objection(Plan plan, RunResult run) {
        boolean fails = switch (plan.settings().text(Setting.FAIL_ON)) {
            case "never" -> false;
            case "objective" -> plan.isSearch() ? hasFault(plan, run) : run.verdict() != Verdict.PASS;
            default -> hasFault(plan, run);
        };
        return fails ? Optional.of(String.join("; ", run.reasons())) : Optional.empty();
    }

    static Optional<String> objection(Plan plan, Capacity capacity) {
        return capacity.clients() == 0 && !plan.settings().text(Setting.FAIL_ON).equals("never")
                ? Optional.of("no number of clients met the objective: " + capacity.detail())
                : Optional.empty();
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
