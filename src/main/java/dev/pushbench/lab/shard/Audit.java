package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import org.apiguardian.api.API;

/**
 * The settled ledgers and logs of users whose figures are reported together.
 *
 * @param heldUp the deliveries whose message was held up and never sent
 * @param latency its missing are the deliveries that were lost or held up, other than the lead-in's
 * @param catchUp of the subscribers that were slowed, stalled or cut
 */
@API(status = INTERNAL)
public record Audit(
        int subscribers, Delivery delivery, long heldUp, Publishes publishes, Times latency, Times catchUp) {
    Audit plus(Audit other) {
        return new Audit(
                subscribers + other.subscribers,
                delivery.plus(other.delivery),
                heldUp + other.heldUp,
                publishes.plus(other.publishes),
                latency.plus(other.latency),
                catchUp.plus(other.catchUp));
    }
}
