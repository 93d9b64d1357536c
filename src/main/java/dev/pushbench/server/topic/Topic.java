package dev.pushbench.server.topic;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** A log with those who listen to it. {@link Topics#acquire} hands it out, and each user must {@link #release} it. */
public final class Topic {
    /** Hears of each message in log order, on the publisher's thread, while other publishers wait. */
    public interface Listener {
        void appended(Message message);

        /** The log has passed over messages or changed its epoch, which only a copy of a shared log does. */
        default void skipped() {
            throw new UnsupportedOperationException("This listener cannot follow a shared log");
        }
    }

    private static final int FORGOTTEN = -1;

    private final String name;
    private final TopicLog log;
    private final HistoryBudget budget;
    private final LongAdder published;
    private final LongSupplier nanoClock;
    private final Listeners listeners = new Listeners();
    private final AtomicInteger users = new AtomicInteger();
    private volatile long lastUsedNanos;
    private volatile boolean forgotten;

    Topic(String name, TopicLog log, HistoryBudget budget, LongAdder published, LongSupplier nanoClock) {
        this.name = name;
        this.log = log;
        this.budget = budget;
        this.published = published;
        this.nanoClock = nanoClock;
        this.lastUsedNanos = nanoClock.getAsLong();
    }

    public String name() {
        return name;
    }

    public TopicLog log() {
        return log;
    }

    /**
     * Appends text that the caller has checked to be UTF-8.
     *
     * @throws CapacityException if there is no memory for it
     */
    public Message publish(byte[] utf8) {
        budget.requireRoom();
        Message message = appendOwn(JsonText.escape(utf8));
        budget.enforce();
        return message;
    }

    private synchronized Message appendOwn(byte[] escapedData) {
        published.increment();
        return appendAndTell(escapedData, 0);
    }

    /** Appends the next message of a log that is kept elsewhere, where it was published {@code ageNanos} ago. */
    public void copy(byte[] utf8, long ageNanos) {
        byte[] escapedData = JsonText.escape(utf8);
        synchronized (this) {
            if (!forgotten) {
                appendAndTell(escapedData, ageNanos);
            }
        }
        budget.enforce();
    }

    /** Follows a log that is kept elsewhere to a later cursor or another epoch. Readers get a gap. */
    public synchronized void skipTo(Cursor cursor) {
        log.skipTo(cursor);
        for (Listener listener : listeners.snapshot()) {
            listener.skipped();
        }
    }

    private Message appendAndTell(byte[] escapedData, long ageNanos) {
        Message message = log.append(escapedData, ageNanos);
        for (Listener listener : listeners.snapshot()) {
            listener.appended(message);
        }
        return message;
    }

    public void addListener(Listener listener) {
        listeners.add(listener);
    }

    /** Returns all history from {@code start}; the listener hears of exactly the messages that follow it. */
    public synchronized Slice readAndListen(Start start, Listener listener) {
        addListener(listener);
        return log.read(start, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    public void removeListener(Listener listener) {
        listeners.remove(listener);
    }

    public void release() {
        lastUsedNanos = nanoClock.getAsLong();
        users.decrementAndGet();
    }

    public boolean isForgotten() {
        return forgotten;
    }

    boolean wasUsedSince(long nanos) {
        return users.get() > 0 || lastUsedNanos - nanos >= 0;
    }

    boolean tryAcquire() {
        return users.getAndUpdate(count -> count == FORGOTTEN ? count : count + 1) != FORGOTTEN;
    }

    boolean tryForget(Duration expiry) {
        if (!unusedFor(expiry) || !users.compareAndSet(0, FORGOTTEN)) {
            return false;
        }
        // Someone may have come and gone between the two checks above.
        if (!unusedFor(expiry)) {
            users.set(0);
            return false;
        }
        synchronized (this) {
            forgotten = true;
            log.clear();
        }
        return true;
    }

    private boolean unusedFor(Duration time) {
        return nanoClock.getAsLong() - lastUsedNanos >= time.toNanos();
    }
}
