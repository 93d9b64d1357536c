package dev.pushbench.server.budget;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.topic.CapacityException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apiguardian.api.API;

/**
 * One direction of the {@link MemoryBudget}. Large buffers may fill three quarters of it. Small ones are never refused,
 * and once they have filled the rest, connections that make no progress are closed. Any thread may call any method.
 */
@API(status = INTERNAL)
public final class Account {
    /** The largest buffer that is never refused. */
    public static final int SMALL_BYTES = 16 * 1024;

    /** It fits the 123 bytes of a WebSocket's close reason. */
    public static final String EXHAUSTED = "Too much memory is held for other clients; raise pushbench.memory-budget";

    /** How soon a stream that found no room asks again. Room is freed on any thread, which tells nobody. */
    public static final Duration RETRY = Duration.ofMillis(20);

    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final LongAdder refusals = new LongAdder();

    Account(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** An empty lease. */
    public Lease lease() {
        return new Lease(this);
    }

    /** Whether a buffer of this size would be granted now. For memory that is counted once it has to wait. */
    public boolean hasRoomFor(long bytes) {
        return bytes <= SMALL_BYTES || fits(bytes, usedBytes.get());
    }

    public boolean isOverdrawn() {
        return usedBytes.get() > limitBytes;
    }

    /** Counts a request or a client that is turned away for want of room, and words the cause. */
    public CapacityException refusal() {
        refusals.increment();
        return new CapacityException(EXHAUSTED);
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public long refusals() {
        return refusals.sum();
    }

    boolean tryGrow(long from, long to) {
        while (true) {
            long used = usedBytes.get();
            if (to > SMALL_BYTES && !fits(to, used - from)) {
                return false;
            }
            if (usedBytes.compareAndSet(used, used + to - from)) {
                return true;
            }
        }
    }

    void add(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    /**
     * A buffer must leave room for smaller ones, or a few of the largest would shut out all others. An account that is
     * nearly empty grants any size, so that every message within the limits gets its turn.
     */
    private boolean fits(long bytes, long others) {
        long eighth = limitBytes / 8;
        return others <= eighth || others + bytes + Math.min(bytes, eighth) <= 6 * eighth;
    }
}
