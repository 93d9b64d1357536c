package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.TransportTraits;
import java.time.Duration;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One user of the server.
 *
 * @param number counts from 1, through the clients and then the others
 * @param publication null if it only listens
 */
@API(status = INTERNAL)
public record Participant(
        int number,
        TransportTraits transport,
        Route route,
        @Nullable Publication publication,
        List<Subscription> subscriptions,
        Presence presence,
        ClientConditions conditions) {

    /** It is that publisher of the topic, counted from 0. */
    public record Publication(int topic, int publisher) {}

    /** A short poll is made every interval, {@code pollPhase} (0 to 1) into it. */
    public record Subscription(int topic, Duration pollInterval, double pollPhase) {}

    /**
     * When it is there. It is owed what others publish meanwhile, apart from what may be in flight as it joins or leaves.
     *
     * @param joinAt the least time into the load; null if it connects before
     * @param stay from its joining, or from the start of the load; null if it stays to the end
     * @param inFlight how long a correct server may take to start a subscription, or to deliver a message
     * @param linger set for one of those who hold a place in turn. Its stay then counts from {@code joinAt}, and it is owed
     *     all that falls due until its stay ends, for which it waits this long at most.
     */
    public record Presence(
            @Nullable Duration joinAt,
            @Nullable Duration stay,
            Duration inFlight,
            @Nullable Duration linger) {
        public static final Presence THROUGHOUT = new Presence(null, null, Duration.ZERO);

        public Presence(@Nullable Duration joinAt, @Nullable Duration stay, Duration inFlight) {
            this(joinAt, stay, inFlight, null);
        }

        public boolean takesTurns() {
            return linger != null;
        }
    }
}
