package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.topic.TopicLog;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.WireFormat;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Deque;

/** The batches that one event loop encoded last, so that readers at the same position share one buffer. */
final class BatchCache {
    /** A {@code partial} batch stops short of the head, so later publishes cannot make it any fuller. */
    record Entry(TopicLog log, long from, WireFormat format, int limit, Batch batch, boolean partial) {}

    private static final int CAPACITY = 8;

    private final Deque<Entry> newestFirst = new ArrayDeque<>(CAPACITY);

    /** The cache's own reference to the bytes is good only until the next call. */
    Entry get(TopicLog log, long from, WireFormat format, int limit, Channel channel) {
        long head = log.head();
        for (Entry entry : newestFirst) {
            if (entry.from() == from
                    && entry.log().equals(log)
                    && entry.format() == format
                    && entry.limit() == limit
                    && (entry.partial() || entry.batch().position() >= head)) {
                return entry;
            }
        }
        if (newestFirst.size() == CAPACITY) {
            newestFirst.removeLast().batch().bytes().release();
        }
        Batch batch = format.encode(format.read(log, log.after(from), limit), channel.alloc());
        Entry entry = new Entry(log, from, format, limit, batch, batch.position() < head);
        newestFirst.addFirst(entry);
        return entry;
    }

    void clear() {
        while (!newestFirst.isEmpty()) {
            newestFirst.removeLast().batch().bytes().release();
        }
    }
}
