package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What really happened to the clients' IP packets, in both directions, during the load and the drain.
 *
 * @param by {@code netem} or {@code relay}
 * @param packets all that entered the path
 * @param dropped those of them that {@code packet-loss} took
 * @param bursts how often one or more in a row were dropped on a client's line; netem does not say
 * @param overflowed those that found the queue before a bandwidth cap full
 * @param overruns packets that were lost because the lab could not keep up, which makes a run invalid
 * @param delayMs one way
 * @param latenessMs how much longer than it should the relay may have held each packet
 * @param congestionControl that of the run's transport, or of each if they differ
 */
public record MeasuredPath(
        String by,
        long packets,
        long dropped,
        @Nullable Long bursts,
        long overflowed,
        long overruns,
        @Nullable Latency delayMs,
        @Nullable Latency latenessMs,
        String congestionControl) {

    @API(status = INTERNAL)
    public MeasuredPath withCongestionControl(String other) {
        return new MeasuredPath(by, packets, dropped, bursts, overflowed, overruns, delayMs, latenessMs, other);
    }
}
