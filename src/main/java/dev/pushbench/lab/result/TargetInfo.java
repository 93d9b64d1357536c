package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * What a target file says of its server, so that unequal terms show.
 *
 * @param digest changes whenever the file does
 * @param runtime what the runtime said its version is
 * @param cost where the CPU and memory figures came from
 */
public record TargetInfo(
        String name,
        String digest,
        @Nullable String version,
        @Nullable String runtime,
        @Nullable String history,
        String cost) {}
