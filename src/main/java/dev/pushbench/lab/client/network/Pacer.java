package dev.pushbench.lab.client.network;

import dev.pushbench.lab.result.Distance;
import java.util.concurrent.ThreadLocalRandom;

/** How long bytes take in one direction of a client's {@link NetworkLink}. */
final class Pacer {
    private static final int PACKET_BYTES = 1460;
    private static final int LEAST_WINDOW_BYTES = 32 << 10;

    /** As large as Linux lets a sender's buffer grow. */
    private static final int MOST_WINDOW_BYTES = 4 << 20;

    private final double delayNanos;
    private final double jitterNanos;
    private double bytesPerNano;
    private long freeAt;

    Pacer(Distance distance, double bitsPerSecond) {
        delayNanos = distance.roundTripMs() * 1e6 / 2;
        jitterNanos = distance.jitterMs() * 1e6 / 2;
        set(bitsPerSecond);
    }

    /** Zero stops all traffic, and infinity lifts the cap. */
    void set(double bitsPerSecond) {
        bytesPerNano = bitsPerSecond / 8e9;
        freeAt = System.nanoTime();
    }

    boolean isStopped() {
        return bytesPerNano == 0;
    }

    /** One way, drawn evenly from the range of the jitter. */
    long nextDelayNanos() {
        return (long) (delayNanos + jitterNanos * ThreadLocalRandom.current().nextDouble(-1, 1));
    }

    /** The most bytes that arrive together: a packet, or a millisecond's worth. */
    int burstBytes() {
        return (int) Math.max(PACKET_BYTES, bytesPerNano * 1e6);
    }

    /** The bytes that must be under way to keep the line busy. */
    int windowBytes() {
        return isStopped()
                ? 0
                : (int) Math.min(MOST_WINDOW_BYTES, LEAST_WINDOW_BYTES + bytesPerNano * (delayNanos + jitterNanos + 1));
    }

    /** When bytes are through that reach the narrowest point at the given time. */
    long throughAt(long nanoTime, int bytes) {
        return (nanoTime - freeAt > 0 ? nanoTime : freeAt) + (long) (bytes / bytesPerNano);
    }

    void busyUntil(long nanoTime) {
        freeAt = nanoTime;
    }
}
