package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * What one of a target's processes used under load.
 *
 * @param residentBytes when the load ended
 * @param commandsPerSecond of a Redis server
 */
public record ProcessCost(
        String name,
        @Nullable Double cpuCores,
        @Nullable Long residentBytes,
        @Nullable Double commandsPerSecond) {}
