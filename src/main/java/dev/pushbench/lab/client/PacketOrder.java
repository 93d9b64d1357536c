package dev.pushbench.lab.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import oshi.util.ProcUtil;

/**
 * Knows a stretch of time in which every TCP packet reached this network namespace in order. It reads Linux's count for
 * the whole namespace, because asking each socket would add a tenth to the cost of a read. For one thread only.
 */
final class PacketOrder {
    private @Nullable Long outOfOrder = countOutOfOrder();
    private long fromNanos = System.nanoTime();
    private long toNanos = fromNanos;

    private static @Nullable Long countOutOfOrder() {
        return ProcUtil.parseNestedStatistics("/proc/net/netstat", "TcpExt")
                .getOrDefault("TcpExt", Map.of())
                .get("TCPOFOQueue");
    }

    /** Whether a packet that came at that time in the past is known to have come in order. */
    boolean wasKeptAt(long nanoTime) {
        if (outOfOrder != null && nanoTime - toNanos > 0) {
            toNanos = System.nanoTime();
            Long count = countOutOfOrder();
            if (!outOfOrder.equals(count)) {
                outOfOrder = count;
                fromNanos = System.nanoTime();
            }
        }
        return outOfOrder != null && nanoTime - fromNanos >= 0;
    }
}
