package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * How well the lab itself kept up.
 *
 * @param latenessMs how long after its scheduled time each publish was taken up
 * @param loopLagMs how long work waited for the clients' event loops
 * @param heapBytes live heap after a full collection, after the load
 * @param netLatencyMs the arrivals' latency less the generator's own delay: the least that the server can have taken
 * @param netConnectMs likewise for the time to connect, before the load too
 * @param heapBytesPerClient by how much the live heap grew for each client; absent with fewer than 1,000
 */
public record GeneratorLoad(
        int cores,
        @Nullable Double cpuCores,
        @Nullable Latency latenessMs,
        @Nullable Latency loopLagMs,
        long heapBytes,
        @Nullable Latency netLatencyMs,
        @Nullable Latency netConnectMs,
        @Nullable Long heapBytesPerClient) {
    public GeneratorLoad(
            int cores,
            @Nullable Double cpuCores,
            @Nullable Latency latenessMs,
            @Nullable Latency loopLagMs,
            long heapBytes) {
        this(cores, cpuCores, latenessMs, loopLagMs, heapBytes, null, null, null);
    }
}
