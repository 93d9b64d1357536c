package dev.pushbench.lab.workload;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.result.Distance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Draws the turns of the clients that hold one place after another. */
final class Turnover {
    private final Duration load;
    private final Duration linger;
    private final Duration subscribing;
    private final Duration pollInterval;
    private final double meanNanos;
    private final RandomGenerator random;

    Turnover(RunSpec spec, RandomGenerator random) {
        Settings settings = spec.settings();
        Distance distance = Network.distance(settings);
        this.load = spec.loadTime();
        this.pollInterval = settings.has(Setting.POLL_INTERVAL) ? settings.time(Setting.POLL_INTERVAL) : Duration.ZERO;
        this.linger = settings.time(Setting.DRAIN).plus(pollInterval);
        // A subscription may need a new connection, and that takes up to three round trips.
        this.subscribing = settings.time(Setting.SUBSCRIBE_TIME)
                .plusMillis(Math.round(3 * (distance.roundTripMs() + distance.jitterMs())));
        this.meanNanos = (double) settings.time(Setting.STAY).toNanos();
        this.random = random;
    }

    /** Stays are exponential, so the first clients leave at the same rate as any others. Nobody joins too late to be owed anything. */
    List<Participant.Presence> turns(TransportTraits transport) {
        Duration inFlight = transport.can(Capability.POLL_INTERVAL) ? subscribing.plus(pollInterval) : subscribing;
        List<Participant.Presence> turns = new ArrayList<>();
        Duration joinAt = null;
        while (true) {
            Duration stay = Duration.ofNanos(1 + (long) (meanNanos * random.nextExponential()));
            Duration end = requireNonNullElse(joinAt, Duration.ZERO).plus(stay);
            boolean last = end.plus(inFlight).compareTo(load) >= 0;
            turns.add(new Participant.Presence(joinAt, last ? null : stay, inFlight, linger));
            if (last) {
                return turns;
            }
            joinAt = end;
        }
    }

    /** A newcomer is silent at first, so that the time to connect stays out of its messages' latency. */
    Pace within(Participant.Presence turn, Pace pace) {
        Duration joinAt = turn.joinAt();
        Duration stay = turn.stay();
        return pace.within(
                joinAt == null ? Duration.ZERO : joinAt.plus(subscribing),
                stay == null ? load : requireNonNullElse(joinAt, Duration.ZERO).plus(stay));
    }
}
