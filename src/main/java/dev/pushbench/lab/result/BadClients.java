package dev.pushbench.lab.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clients of a run that misbehaved in one way. They are not in the run's own delivery and latency.
 *
 * @param behaviour {@code slow}, {@code stalled} or {@code dropping}
 * @param catchUpMs from a cut, or from reading freely again, until a client had caught up; those that never did are its
 *     missing
 */
public record BadClients(
        String behaviour,
        int clients,
        Delivery delivery,
        @Nullable Latency latencyMs,
        @Nullable Latency catchUpMs) {

    /** What went wrong for them beyond the objective. Falling out of the history is their own doing, if they are told. */
    public List<String> faults(Objective objective) {
        Delivery unannounced = delivery.plus(
                new Delivery(0, delivery.announced(), -delivery.announced(), 0, 0, 0, 0, 0, -delivery.announced(), 0));
        return objective.faults(unannounced).stream()
                .map(fault -> fault + " among the " + behaviour + " clients")
                .toList();
    }
}
