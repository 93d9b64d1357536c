package dev.pushbench.server.store;

import dev.pushbench.server.config.Settings;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ids of recent publishes that had a key. Any thread may call any method. */
final class IdempotencyKeys {
    private record Entry(String name, String id, long publishedNanos) {}

    private final Map<String, Entry> byName = new ConcurrentHashMap<>();
    private final Queue<Entry> oldestFirst = new ArrayDeque<>();
    private final Settings.Idempotency limits;
    private final LongSupplier nanoClock;

    IdempotencyKeys(Settings.Idempotency limits, LongSupplier nanoClock) {
        this.limits = limits;
        this.nanoClock = nanoClock;
    }

    /** Returns the key's id, which comes from {@code publish} if it has none. A repeat waits for the first to end. */
    String once(String topicName, String key, Supplier<String> publish) {
        Entry entry = byName.compute(
                topicName + ' ' + key,
                (name, known) -> known != null && !isAged(known)
                        ? known
                        : enqueue(new Entry(name, publish.get(), nanoClock.getAsLong())));
        forgetOld();
        return entry.id();
    }

    /** Never holds the queue's lock while it waits for the map's, which {@link #once} takes in the other order. */
    void forgetOld() {
        for (Entry old = dequeueOld(); old != null; old = dequeueOld()) {
            byName.remove(old.name(), old);
        }
    }

    private synchronized Entry enqueue(Entry entry) {
        oldestFirst.add(entry);
        return entry;
    }

    private synchronized @Nullable Entry dequeueOld() {
        Entry oldest = oldestFirst.peek();
        return oldest != null && (oldestFirst.size() > limits.keys() || isAged(oldest)) ? oldestFirst.remove() : null;
    }

    private boolean isAged(Entry entry) {
        return nanoClock.getAsLong() - entry.publishedNanos() >= limits.age().toNanos();
    }
}
