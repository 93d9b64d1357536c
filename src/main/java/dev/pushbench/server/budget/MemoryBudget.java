package dev.pushbench.server.budget;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.util.internal.PlatformDependent;
import org.apiguardian.api.API;

/**
 * All memory that is held for clients, half for each direction, so that stalled readers and paused uploads do not hold
 * each other up.
 *
 * @param inbound what clients have sent and the log does not have yet
 * @param outbound what clients are being sent and their sockets have not taken yet
 */
@API(status = INTERNAL)
public record MemoryBudget(Account inbound, Account outbound) {
    public static MemoryBudget of(long bytes) {
        return new MemoryBudget(new Account(bytes / 2), new Account(bytes / 2));
    }

    /** Some engines hold clients' bytes on the heap and some outside it, so the smaller of the two limits counts. */
    public static long defaultBytes() {
        long heap = Runtime.getRuntime().maxMemory();
        long direct = PlatformDependent.maxDirectMemory();
        return (direct > 0 ? Math.min(heap, direct) : heap) / 4;
    }

    public long limitBytes() {
        return inbound.limitBytes() + outbound.limitBytes();
    }
}
