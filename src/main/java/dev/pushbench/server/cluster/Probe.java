package dev.pushbench.server.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A round trip that shows that all messages published before it have arrived. It also reads Redis's clock, and notices
 * when Redis was emptied. Callers share probes. Confined to the connector's loop.
 */
final class Probe {
    private final RedisConnection connection;
    private final Runnable onEmptied;
    private @Nullable CompletableFuture<Boolean> next;
    private boolean underWay;
    private @Nullable String mark;
    private long redisMillis;
    private long readNanos;

    Probe(RedisConnection connection, Runnable onEmptied) {
        this.connection = connection;
        this.onEmptied = onEmptied;
    }

    /** Completes with a probe that leaves after this call. */
    CompletableFuture<?> roundTrip() {
        if (next == null) {
            next = new CompletableFuture<>();
        }
        CompletableFuture<?> result = next;
        send();
        return result;
    }

    /** Never ahead of Redis's clock, and behind it by the time that the last reply took. */
    long redisMillis() {
        return redisMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - readNanos);
    }

    private void send() {
        CompletableFuture<Boolean> waiting = next;
        if (underWay || waiting == null) {
            return;
        }
        next = null;
        underWay = true;
        connection.run(new Script("probe")).whenComplete((reply, failure) -> {
            underWay = false;
            if (failure == null) {
                read(reply);
                waiting.complete(true);
            } else {
                waiting.completeExceptionally(failure);
            }
            send();
        });
    }

    private void read(List<Object> reply) {
        redisMillis = (Long) reply.get(0);
        readNanos = System.nanoTime();
        String before = mark;
        mark = Script.text(reply.get(1));
        if (before != null && !before.equals(mark)) {
            onEmptied.run();
        }
    }
}
