package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * One of a target's {@code before} steps, over all the clients of a run and their reconnects.
 *
 * @param step its number, method and path
 * @param timeMs from dialling until the whole reply, redirects included, of the requests that succeeded
 */
public record StepTime(String step, long failed, @Nullable Latency timeMs) {}
