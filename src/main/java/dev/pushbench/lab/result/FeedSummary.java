package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * How a run audited the events that its server sent of its own accord.
 *
 * @param bySequence false if clients were only compared with each other, so that an event which nobody got is not seen
 * @param events distinct ones that any client got
 * @param serverClock whether {@code latencyMs} rests on the times that the server wrote into its events
 * @param clockAheadMs set if events arrived before those times, by this much at most; there is then no latency
 */
public record FeedSummary(
        boolean bySequence,
        int keys,
        long events,
        boolean serverClock,
        @Nullable Double clockAheadMs) {}
