package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * The clients' socket traffic during load and drain: HTTP headers and framing count; TCP, IP and the ping client do
 * not.
 *
 * @param bytesPerDelivery both directions together
 * @param reads socket reads that brought bytes; each stands for at least one packet
 * @param connections the most TCP connections open at once
 * @param connectionsOpened all that the run opened
 * @param disconnects subscriptions that broke
 */
public record Wire(
        long bytesToClients,
        long bytesFromClients,
        @Nullable Double bytesPerDelivery,
        long reads,
        int connections,
        long connectionsOpened,
        long disconnects) {}
