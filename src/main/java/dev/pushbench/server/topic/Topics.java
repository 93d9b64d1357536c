package dev.pushbench.server.topic;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;

/** All topics by name: creates them on first use and forgets the unused. Any thread may call any method. */
public final class Topics {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-][A-Za-z0-9._-]{0,127}");

    /** Epochs have eight base-36 digits, so that every run puts the same number of bytes on the wire. */
    private static final long SMALLEST_EPOCH = Long.parseLong("10000000", 36);

    private final Map<String, Topic> byName = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();
    private final LongAdder published = new LongAdder();
    private final int maxTopics;
    private final Duration expiry;
    private final Retention retention;
    private final HistoryBudget budget;
    private final LongSupplier nanoClock;

    public Topics(int maxTopics, Duration expiry, Retention retention, LongSupplier nanoClock) {
        this.maxTopics = maxTopics;
        this.expiry = expiry;
        this.retention = retention;
        this.budget = new HistoryBudget(retention);
        this.nanoClock = nanoClock;
    }

    public static boolean isValidName(String name) {
        return NAME.matcher(name).matches();
    }

    /**
     * Returns the topic, which lives at least until {@link Topic#release()}.
     *
     * @throws CapacityException if it would be one topic too many
     */
    public Topic acquire(String name) {
        while (true) {
            Topic topic = byName.computeIfAbsent(name, this::create);
            if (topic.tryAcquire()) {
                return topic;
            }
            Thread.onSpinWait(); // It is being forgotten this instant.
        }
    }

    public long published() {
        return published.sum();
    }

    /** Counts publishes that went to a log kept elsewhere. */
    public void countPublished(long messages) {
        published.add(messages);
    }

    /** Throws a {@link CapacityException} if there is no memory for one more message. */
    public void requireRoom() {
        budget.requireRoom();
    }

    public List<String> namesUsedSince(long nanos) {
        return byName.values().stream()
                .filter(topic -> topic.wasUsedSince(nanos))
                .map(Topic::name)
                .toList();
    }

    public long retainedBytes() {
        return budget.bytes();
    }

    /** Frees what time has made obsolete: aged messages and unused topics. */
    public void tidy() {
        byName.forEach((name, topic) -> {
            if (topic.tryForget(expiry)) {
                count.decrementAndGet();
                byName.remove(name);
            } else {
                topic.log().dropAged();
            }
        });
    }

    private Topic create(String name) {
        if (count.getAndUpdate(n -> Math.min(n, maxTopics - 1) + 1) == maxTopics) {
            throw new CapacityException("All " + maxTopics + " topics are in use; raise pushbench.max-topics");
        }
        String epoch = Long.toString(ThreadLocalRandom.current().nextLong(SMALLEST_EPOCH, SMALLEST_EPOCH * 36), 36);
        return new Topic(name, new TopicLog(epoch, retention, budget, nanoClock), budget, published, nanoClock);
    }
}
