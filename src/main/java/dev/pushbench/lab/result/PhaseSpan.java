package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * When a phase ran, in seconds from the start of its run.
 *
 * @param phase {@code connect}, {@code warm-up}, {@code idle}, {@code load}, {@code drain} or {@code after}
 * @param serverCpuSeconds what the server's process used in it
 */
public record PhaseSpan(
        String phase, double from, double to, @Nullable Double serverCpuSeconds) {}
