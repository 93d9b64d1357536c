package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * How the clients of a run got over breaks. A series of failed polls is one break, and an event stream that the
 * server ends in good order is none if it resumes.
 *
 * @param breaks streams and series of polls that stopped unasked, of subscribers and of publishers
 * @param reconnects those that the server took on again
 * @param publishRetries requests that repeated a publish, under its idempotency key or after a kept connection closed
 * @param recoverMs from noticing a break until the server had taken the client on again; those that never reconnected are
 *     its missing
 */
public record Recovery(
        long breaks,
        long reconnects,
        long publishRetries,
        @Nullable Latency recoverMs) {}
