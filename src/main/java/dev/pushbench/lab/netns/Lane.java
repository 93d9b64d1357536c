package dev.pushbench.lab.netns;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.result.Distance;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** One direction of one client's line. It decides each packet's fate, and keeps their order. Times are in nanoseconds. */
final class Lane {
    /** In place of a time, for a packet that chance dropped. */
    static final long DROPPED = -1;

    /** For one that found the queue before the bandwidth cap full. */
    static final long OVERFLOWED = -2;

    /** A burst is a bad moment. If it waited for the next packet, it would outlast a sender's whole back-off. */
    private static final long LONGEST_MEMORY = 1_000_000_000;

    private static final int SHORTEST_QUEUE_BYTES = 32 << 10;

    private final Distance distance;
    private final RandomGenerator random;
    private long lastArrival = -LONGEST_MEMORY;
    private long busyUntil;
    private long lastDue;
    private int droppedInARow;

    Lane(Distance distance, RandomGenerator random) {
        this.distance = distance;
        this.random = random;
    }

    /** A number that the packets of one lane share. WebRTC's ends have one address, so there the ports tell. */
    static long keyOf(byte[] packet) {
        ByteBuffer header = ByteBuffer.wrap(packet);
        int source = header.getInt(12);
        int destination = header.getInt(16);
        if (ClientAddresses.contains(source)) {
            return source;
        }
        if (ClientAddresses.contains(destination)) {
            return 1L << 32 | destination;
        }
        int ports = (packet[0] & 0xf) * Integer.BYTES;
        boolean hasPorts = (header.getShort(6) & 0x1fff) == 0 && packet.length >= ports + Integer.BYTES;
        return 2L << 32 | (hasPorts ? Integer.toUnsignedLong(header.getInt(ports)) : 0);
    }

    /** When the packet is to come out, or else why it never will. No time is negative. */
    long admit(long now, int bytes) {
        boolean dropped = random.nextDouble() < chanceOfLoss(now);
        lastArrival = now;
        droppedInARow = dropped ? droppedInARow + 1 : 0;
        if (dropped) {
            return DROPPED;
        }
        long sent = now;
        Double cap = distance.bitsPerSecond();
        if (cap != null) {
            double nanosPerByte = 8e9 / cap;
            if (busyUntil - now > Math.max(distance.roundTripMs() * 1e6, SHORTEST_QUEUE_BYTES * nanosPerByte)) {
                return OVERFLOWED;
            }
            busyUntil = Math.max(now, busyUntil) + Math.round(bytes * nanosPerByte);
            sent = busyUntil;
        }
        double millis = (distance.roundTripMs() + distance.jitterMs() * random.nextDouble(-1, 1)) / 2;
        lastDue = Math.max(lastDue, sent + Math.round(millis * 1e6));
        return lastDue;
    }

    /** Whether the last packet was dropped and the one before it was not. */
    boolean beganBurst() {
        return droppedInARow == 1;
    }

    /** Gilbert's model, whose two states give both the share and the mean length of a burst. */
    private double chanceOfLoss(long now) {
        double share = requireNonNull(distance.packetLoss());
        Integer burst = distance.lossBurst();
        if (burst == null || now - lastArrival >= LONGEST_MEMORY) {
            return share;
        }
        return droppedInARow > 0 ? 1 - 1.0 / burst : share / (1 - share) / burst;
    }
}
