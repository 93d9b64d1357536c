package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * Where the lab ran.
 *
 * @param cores those that it could use, which in a container are fewer than the host's
 * @param cpuQuota the CPU time that its container allowed, in cores; absent if that was no limit
 */
public record Machine(
        String os,
        String cpu,
        int cores,
        long memoryBytes,
        String java,
        @Nullable Double cpuQuota) {
    public Machine(String os, String cpu, int cores, long memoryBytes, String java) {
        this(os, cpu, cores, memoryBytes, java, null);
    }
}
