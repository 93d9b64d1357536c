package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * One step of a run's time series. Rates and latencies cover the time since the sample before.
 *
 * @param at seconds from the start of the run
 */
public record Sample(
        double at,
        int connections,
        double deliveriesPerSecond,
        double bytesToClientsPerSecond,
        double bytesFromClientsPerSecond,
        @Nullable Double p50Ms,
        @Nullable Double p99Ms,
        @Nullable Double cpuCores,
        @Nullable Long residentBytes) {}
