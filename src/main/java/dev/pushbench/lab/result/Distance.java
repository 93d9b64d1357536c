package dev.pushbench.lab.result;

import org.jspecify.annotations.Nullable;

/**
 * The path between each client and the server, as the lab shaped it.
 *
 * @param jitterMs the most by which a round trip is longer or shorter
 * @param bitsPerSecond for each client and direction; absent if there was no cap
 */
public record Distance(
        double roundTripMs, double jitterMs, @Nullable Double bitsPerSecond) {
    public static final Distance NONE = new Distance(0, 0, null);
}
