package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The batches that one event loop encoded last, so that readers at the same position share one buffer. */
final class BatchCache {
    /** A {@code partial} batch stops short of the head, so later publishes cannot make it any fuller. */
    record Entry(TopicLog log, long from, Batches.Shape shape, Batch batch, boolean partial) {}

    private static final int CAPACITY = 8;

    private final Deque<Entry> newestFirst = new ArrayDeque<>(CAPACITY);

    private final Batches batches;

    BatchCache(Batches batches) {
        this.batches = batches;
    }

    /** Null if the memory budget has no room. The cache's own reference to the bytes is good only until the next call. */
    @Nullable
    Entry get(TopicLog log, long from, Batches.Shape shape, Channel channel) {
        long head = log.head();
        for (Entry entry : newestFirst) {
            if (entry.from() == from
                    && entry.log().equals(log)
                    && entry.shape().equals(shape)
                    && (entry.partial() || entry.batch().position() >= head)
                    && batches.hasRoomFor(entry.batch(), shape)) {
                return entry;
            }
        }
        if (newestFirst.size() == CAPACITY) {
            newestFirst.removeLast().batch().bytes().release();
        }
        Batch batch = batches.read(log, log.after(from), shape, channel.alloc());
        if (batch == null) {
            clear(); // The room may be taken by batches that only this cache holds.
            return null;
        }
        Entry entry = new Entry(log, from, shape, batch, batch.position() < head);
        newestFirst.addFirst(entry);
        return entry;
    }

    void clear() {
        while (!newestFirst.isEmpty()) {
            newestFirst.removeLast().batch().bytes().release();
        }
    }
}
