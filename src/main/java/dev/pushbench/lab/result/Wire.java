package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * The clients' socket traffic from the start of the load to the last arrival: HTTP headers and framing count; TCP, IP and the ping client do
 * not.
 *
 * @param bytesPerDelivery both directions together
 * @param reads socket reads that brought bytes; each stands for at least one packet
 * @param connections the most TCP connections open at once
 * @param connectionsOpened all that the run opened
 * @param disconnects subscriptions that broke
 * @param steady only of short polls, whose run has one round of requests more than its load
 */
public record Wire(
        long bytesToClients,
        long bytesFromClients,
        @Nullable Double bytesPerDelivery,
        long reads,
        int connections,
        long connectionsOpened,
        long disconnects,
        @Nullable Steady steady) {
    public Wire(
            long bytesToClients,
            long bytesFromClients,
            @Nullable Double bytesPerDelivery,
            long reads,
            int connections,
            long connectionsOpened,
            long disconnects) {
        this(
                bytesToClients,
                bytesFromClients,
                bytesPerDelivery,
                reads,
                connections,
                connectionsOpened,
                disconnects,
                null);
    }

    /** The traffic of a stretch of the load in which it was level. */
    public record Steady(double seconds, long bytesToClients, long bytesFromClients, long reads) {}
}
