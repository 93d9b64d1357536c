package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * How well the lab itself kept up under load.
 *
 * @param latenessMs how long after its scheduled time each publish was taken up
 * @param loopLagMs how long work waited for the clients' event loops
 * @param heapBytes live heap after a full collection, after the load
 */
public record GeneratorLoad(
        int cores,
        @Nullable Double cpuCores,
        @Nullable Latency latenessMs,
        @Nullable Latency loopLagMs,
        long heapBytes) {}
