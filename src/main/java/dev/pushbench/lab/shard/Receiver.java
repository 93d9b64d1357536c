package dev.pushbench.lab.shard;

import dev.pushbench.lab.result.Delivery;
import java.util.List;
import java.util.OptionalLong;

/** What a user has to show, after the audit, for what it received. */
interface Receiver {
    /** What has yet to come, from the least to the most. */
    enum Lack {
        NOTHING,
        /** Only messages that later ones have passed. */
        OVERTAKEN,
        LATEST
    }

    Delivery delivery();

    /** Deliveries whose message was held up and never sent. */
    default long heldUp() {
        return 0;
    }

    /** Of those and the lost ones, the deliveries that would not have been timed. */
    default long missingInLeadIn() {
        return 0;
    }

    /** Its user has begun to connect. */
    default void joining(long nanoTime) {}

    /** It is owed only what fell due between two times, of which an empty one is the load's start or end. */
    default void oweOnly(OptionalLong fromNanos, OptionalLong toNanos) {}

    /** Of what fell due between those two times. Only on its event loop. */
    default Lack lack(OptionalLong fromNanos, OptionalLong toNanos) {
        return Lack.NOTHING;
    }

    static Delivery delivery(List<Receiver> receivers) {
        return receivers.stream().map(Receiver::delivery).reduce(Delivery.NONE, Delivery::plus);
    }
}
