package dev.pushbench.lab.shard;

import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/** A count to which each event loop adds with no atomic update, for what happens with every message. Any thread may read it. */
final class LoopCounter {
    private final Map<EventLoop, Cell> cells = new ConcurrentHashMap<>();

    /** For one event loop. */
    static final class Cell {
        /** The longs on either side keep another loop's count off its cache line. */
        private static final int MIDDLE = 8;

        private final AtomicLongArray padded = new AtomicLongArray(2 * MIDDLE);

        void add(long more) {
            padded.setRelease(MIDDLE, padded.getPlain(MIDDLE) + more);
        }
    }

    Cell of(EventLoop loop) {
        return cells.computeIfAbsent(loop, unused -> new Cell());
    }

    long sum() {
        return cells.values().stream()
                .mapToLong(cell -> cell.padded.getAcquire(Cell.MIDDLE))
                .sum();
    }
}
