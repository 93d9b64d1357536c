package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;

/** Whether a run left its server with work to do, which the next run must not pay for. */
final class Backlog {
    private Backlog() {}

    static boolean isLeftBy(RunResult run, Objective objective) {
        Delivery delivery = run.delivery();
        return run.error() != null
                || (delivery != null && delivery.pending() > droppedForGood(run, objective) * delivery.expected())
                || run.badClients().stream().anyMatch(bad -> bad.delivery().pending() > 0);
    }

    /** A client's last datagram looks the same whether the path dropped it or the server still has it. */
    private static double droppedForGood(RunResult run, Objective objective) {
        Distance distance = run.hardship() == null ? null : run.hardship().distance();
        return distance == null || objective.of(run.settings()).loss() < 1
                ? 0
                : requireNonNullElse(distance.packetLoss(), 0.0);
    }
}
