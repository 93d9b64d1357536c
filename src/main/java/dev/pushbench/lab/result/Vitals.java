package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * What the server said of itself at one moment of the load or the drain.
 *
 * @param at seconds from the start of the load
 * @param heapBytes in use, garbage included
 * @param liveHeapBytes after the latest collection that the lab asked for, if there was one since the reading before
 * @param eventLoopLagMs the mean since the reading before
 * @param publisherBacklog messages that were due and not yet in the server's log
 * @param serverBacklog messages in the log that had not been handed to a subscriber's socket, as a mean over subscribers
 */
public record Vitals(
        double at,
        @Nullable Double heapBytes,
        @Nullable Double liveHeapBytes,
        @Nullable Double directBytes,
        @Nullable Double threads,
        @Nullable Double descriptors,
        @Nullable Double eventLoopLagMs,
        @Nullable Double publisherBacklog,
        @Nullable Double serverBacklog) {}
