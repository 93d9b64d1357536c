package dev.pushbench.server.engine.cursor;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.wire.Batches;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Serves the subscribers of one event loop, in slices short enough to keep the loop responsive. Confined to it. */
final class Sweeper implements Runnable {
    /** Work is counted in bytes written, plus this much for each subscriber visited. */
    static final long VISIT_COST = 8 * 1024;

    private static final long SLICE_BUDGET = 128 * VISIT_COST;

    private final EventLoop loop;
    private final Map<Topic, ReaderGroup> groups = new HashMap<>();
    private final Queue<SweepTask> tasks = new ArrayDeque<>();
    private final BatchCache batches;
    private final Set<Reader> waitingForRoom = new LinkedHashSet<>();
    private boolean scheduled;
    private long waitingSinceNanos;

    Sweeper(EventLoop loop, Batches batches) {
        this.batches = new BatchCache(batches);
        this.loop = loop;
    }

    BatchCache batches() {
        return batches;
    }

    void add(Topic topic, Reader reader) {
        ReaderGroup group = groups.get(topic);
        if (group == null) {
            group = new ReaderGroup(this, loop);
            groups.put(topic, group);
            topic.addListener(group);
        }
        group.add(reader);
    }

    void remove(Topic topic, Reader reader) {
        ReaderGroup group = requireNonNull(groups.get(topic));
        group.remove(reader);
        if (!waitingForRoom.isEmpty()) {
            waitingForRoom.remove(reader);
        }
        if (group.isEmpty()) {
            topic.removeListener(group);
            groups.remove(topic);
        }
    }

    /** For a reader that found no room in the memory budget. */
    void retryLater(Reader reader) {
        if (waitingForRoom.isEmpty()) {
            loop.schedule(this::retry, Account.RETRY.toMillis(), TimeUnit.MILLISECONDS);
        }
        waitingForRoom.add(reader);
    }

    private void retry() {
        waitingForRoom.forEach(Reader::catchUp);
        waitingForRoom.clear();
    }

    void enqueue(SweepTask task) {
        if (!task.queued) {
            task.queued = true;
            tasks.add(task);
        }
        if (!scheduled) {
            scheduled = true;
            waitingSinceNanos = System.nanoTime();
            loop.execute(this);
        }
    }

    /** Works at least as long as it was kept waiting. Otherwise thousands of requests would starve the sweep. */
    @Override
    public void run() {
        long start = System.nanoTime();
        long deadline = start + (start - waitingSinceNanos);
        do {
            slice();
            waitingSinceNanos = System.nanoTime();
        } while (!tasks.isEmpty() && deadline - waitingSinceNanos > 0);
        if (tasks.isEmpty()) {
            scheduled = false;
            batches.clear();
        } else {
            // Netty runs a task added with execute() before it looks at sockets again, and a scheduled one after.
            loop.schedule(this, 0, TimeUnit.NANOSECONDS);
        }
    }

    private void slice() {
        for (long budget = SLICE_BUDGET; budget > 0 && !tasks.isEmpty(); ) {
            SweepTask task = tasks.remove();
            task.queued = false;
            budget -= task.work(budget);
        }
    }
}
