package dev.pushbench.server.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.store.Publish;
import dev.pushbench.server.topic.Topics;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends publishes to Redis, one batch at a time. An idle node sends each at once, and a busy one shares a round trip
 * between all that came during the last. Any thread may add; the rest is confined to the connector's loop.
 */
final class PublishQueue {
    private record Entry(Publish publish, CompletableFuture<String> id) {
        long bytes() {
            return publish.utf8.length + ENTRY_OVERHEAD_BYTES;
        }
    }

    private static final long ENTRY_OVERHEAD_BYTES = 256;
    private static final long MOST_WAITING_BYTES = 64L * 1024 * 1024;

    /** Large enough that a backlog puts several messages of a topic in one batch, which makes each cheaper to deliver. */
    private static final long BATCH_BYTES = 2 * 1024 * 1024;

    private final Queue<Entry> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicBoolean sending = new AtomicBoolean();
    private final RedisConnection connection;
    private final Probe probe;
    private final EventLoop loop;
    private final Topics topics;
    private final Duration timeout;

    PublishQueue(RedisConnection connection, Probe probe, EventLoop loop, Topics topics, Duration timeout) {
        this.connection = connection;
        this.probe = probe;
        this.loop = loop;
        this.topics = topics;
        this.timeout = timeout;
    }

    CompletableFuture<String> add(Publish publish) {
        if (waitingBytes.get() > MOST_WAITING_BYTES) {
            return CompletableFuture.failedFuture(RedisFailure.BEHIND.exception());
        }
        Entry entry = new Entry(publish, new CompletableFuture<>());
        waitingBytes.addAndGet(entry.bytes());
        waiting.add(entry);
        startSending();
        return entry.id();
    }

    private void startSending() {
        if (!waiting.isEmpty() && !sending.getAndSet(true)) {
            loop.execute(this::send);
        }
    }

    private void send() {
        List<Entry> batch = takeBatch();
        if (batch.isEmpty()) {
            finish();
            return;
        }
        // A Redis that wakes from a pause must not store what its publisher has long been told to send again.
        Script script = new Script("publish").add(probe.redisMillis() + timeout.toMillis());
        for (Entry entry : batch) {
            Publish publish = entry.publish();
            script.add(publish.topic.name())
                    .add(requireNonNullElse(publish.key, ""))
                    .add(publish.utf8);
        }
        connection.run(script).whenComplete((reply, failure) -> {
            if (failure != null || reply.isEmpty()) {
                RedisFailure reason = failure == null
                        ? RedisFailure.LATE
                        : connection.isClosed() ? RedisFailure.UNSURE : RedisFailure.FULL;
                batch.forEach(entry -> entry.id().completeExceptionally(reason.exception()));
            } else {
                acknowledge(batch, reply);
            }
            finish();
        });
    }

    private List<Entry> takeBatch() {
        List<Entry> batch = new ArrayList<>();
        for (long bytes = 0; bytes < BATCH_BYTES && !waiting.isEmpty(); ) {
            Entry entry = waiting.remove();
            waitingBytes.addAndGet(-entry.bytes());
            CompletableFuture<String> previous = entry.publish().previous;
            if (previous != null && previous.isCompletedExceptionally()) {
                entry.id().completeExceptionally(RedisFailure.AWAY.exception());
            } else {
                batch.add(entry);
                bytes += entry.bytes();
            }
        }
        return batch;
    }

    private void acknowledge(List<Entry> batch, List<Object> reply) {
        topics.countPublished((Long) reply.get(0));
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).id().complete(Script.text(reply.get(i + 1)));
        }
    }

    private void finish() {
        sending.set(false);
        startSending();
    }
}
