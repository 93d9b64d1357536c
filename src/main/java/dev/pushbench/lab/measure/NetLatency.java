package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/**
 * Takes the generator's own delay out of one subscriber's latencies. What is left is the least that the server can have
 * taken. A moment counts once, however many of the generator's threads were late in it.
 */
@API(status = INTERNAL)
public final class NetLatency {
    /** Less than this is the ordinary unrest of timers and collectors. */
    public static final long NOTABLE_NANOS = 10_000_000;

    private final Stalls stalls;
    private boolean backlogged;
    private long burstNanos;
    private long backlogEndNanos;

    /** Takes the stalls of the subscriber's loop. */
    public NetLatency(Stalls stalls) {
        this.stalls = stalls;
    }

    /** Brings it into the processor's cache. The result means nothing. */
    public int prefetch() {
        return (int) burstNanos;
    }

    /** Puts {@link #of} each of several messages that were read together into the last array. */
    public void ofAll(long[] dueNanos, long[] takenUpNanos, long arrivalNanos, long[] netNanos) {
        for (int i = 0; i < netNanos.length; i++) {
            netNanos[i] = of(dueNanos[i], takenUpNanos[i], arrivalNanos);
        }
    }

    /** In nanoseconds, for arrivals in the order in which they were read. */
    public long of(long dueNanos, long takenUpNanos, long arrivalNanos) {
        long own = takenUpNanos - dueNanos + stalls.heldSince(takenUpNanos, arrivalNanos);
        if (own >= NOTABLE_NANOS && 2 * own >= arrivalNanos - dueNanos) {
            backlogged = true;
            burstNanos = takenUpNanos;
        }
        // A late generator sends or reads a burst that the plan did not ask for, and the rest is the wait in that.
        if (backlogged && (burstNanos == takenUpNanos || (own >= NOTABLE_NANOS && burstNanos - dueNanos > 0))) {
            backlogEndNanos = arrivalNanos;
            return 0;
        }
        // A message that was on time waits behind such a burst.
        long from = backlogged && backlogEndNanos - takenUpNanos > 0 ? backlogEndNanos : takenUpNanos;
        return from == takenUpNanos
                ? arrivalNanos - dueNanos - own
                : arrivalNanos - from - stalls.heldSince(from, arrivalNanos);
    }
}
