package dev.pushbench.server.topic;

import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps the history of all topics within one size by dropping the oldest messages, wherever they are. */
final class HistoryBudget {
    private record Candidate(TopicLog log, long arrivalNanos) {}

    private final Retention retention;
    private final AtomicLong bytes = new AtomicLong();
    private final Set<TopicLog> trimmable = ConcurrentHashMap.newKeySet();

    HistoryBudget(Retention retention) {
        this.retention = retention;
    }

    long bytes() {
        return bytes.get();
    }

    void add(long change) {
        bytes.addAndGet(change);
    }

    void markTrimmable(TopicLog log) {
        trimmable.add(log);
    }

    void unmarkTrimmable(TopicLog log) {
        trimmable.remove(log);
    }

    void requireRoom() {
        if (bytes.get() > retention.ceilingBytes()) {
            throw new CapacityException(
                    "The topics' newest messages fill the heap; raise -Xmx or lower pushbench.retention.age");
        }
    }

    /** Takes the locks of other logs, so the caller must hold none. */
    void enforce() {
        if (bytes.get() > retention.totalBytes()) {
            trim();
        }
    }

    private synchronized void trim() {
        // Going a little below the limit spreads the cost of ranking the topics over many publishes.
        long target = retention.totalBytes() - retention.totalBytes() / 16;
        Queue<Candidate> oldestFirst = new PriorityQueue<>((a, b) -> Long.signum(a.arrivalNanos() - b.arrivalNanos()));
        trimmable.forEach(log -> offer(oldestFirst, log));
        while (bytes.get() > target && !oldestFirst.isEmpty()) {
            TopicLog log = oldestFirst.remove().log();
            log.trimOne();
            offer(oldestFirst, log);
        }
    }

    private static void offer(Queue<Candidate> candidates, TopicLog log) {
        log.oldestTrimmable().ifPresent(arrival -> candidates.add(new Candidate(log, arrival)));
    }
}
