package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Publishes;
import org.apiguardian.api.API;

/**
 * What is known of one publisher's messages, by their sequence numbers. Nobody may change the ranges.
 *
 * @param accepted those that the server took or that reached anyone, and that every subscriber must therefore have
 * @param seen those that reached anyone
 * @param resent those that the lab sent twice with no idempotency key, so that a second copy is its own doing
 */
@API(status = INTERNAL)
public record PublishOutcome(Ranges sent, Ranges accepted, Ranges seen, Ranges refused, Ranges resent) {
    public PublishOutcome plus(PublishOutcome other) {
        return new PublishOutcome(
                sent.plus(other.sent),
                accepted.plus(other.accepted),
                seen.plus(other.seen),
                refused.plus(other.refused),
                resent.plus(other.resent));
    }

    /** The messages that were never sent, or of which nothing is known. */
    public Ranges heldUp(int scheduled) {
        return Ranges.of(0, scheduled).minus(accepted).minus(refused);
    }

    public Publishes summary(int scheduled) {
        long refusals = refused.minus(accepted).size();
        return new Publishes(
                scheduled, accepted.size(), refusals, sent.minus(accepted).size() - refusals, scheduled - sent.size());
    }
}
