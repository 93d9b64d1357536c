package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The path between each client and the server, as the lab shaped it.
 *
 * @param jitterMs the most by which a round trip is longer or shorter
 * @param bitsPerSecond for each client and direction; absent if there was no cap
 * @param packetLoss the share of IP packets to drop, from 0 to 1; absent if the lab shaped bytes and not packets
 * @param lossBurst how many in a row to drop, on average; absent if each was left to chance by itself
 */
public record Distance(
        double roundTripMs,
        double jitterMs,
        @Nullable Double bitsPerSecond,
        @Nullable Double packetLoss,
        @Nullable Integer lossBurst) {
    public static final Distance NONE = new Distance(0, 0, null);

    public Distance(double roundTripMs, double jitterMs, @Nullable Double bitsPerSecond) {
        this(roundTripMs, jitterMs, bitsPerSecond, null, null);
    }

    @API(status = INTERNAL)
    public boolean actsOnPackets() {
        return packetLoss != null;
    }

    /** What is left for a client to apply to its own bytes. */
    @API(status = INTERNAL)
    public Distance ofBytes() {
        return actsOnPackets() ? NONE : this;
    }
}
