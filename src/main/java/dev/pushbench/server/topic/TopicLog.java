package dev.pushbench.server.topic;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The retained messages of one topic, numbered without holes. Any thread may call any method. */
public final class TopicLog {
    private final String epoch;
    private final Retention retention;
    private final HistoryBudget budget;
    private final LongSupplier nanoClock;
    private final MessageRing ring = new MessageRing();
    private long bytes;
    private volatile long head;

    TopicLog(String epoch, Retention retention, HistoryBudget budget, LongSupplier nanoClock) {
        this.epoch = epoch;
        this.retention = retention;
        this.budget = budget;
        this.nanoClock = nanoClock;
    }

    /** The number of the newest message, read without a lock. */
    public long head() {
        return head;
    }

    public Start after(long n) {
        return new Start.After(new Cursor(epoch, n));
    }

    /** Reads at most {@code maxMessages}, stopping after the one that takes their JSON past {@code maxBytes}. */
    public synchronized Slice read(Start start, int maxMessages, long maxBytes) {
        dropAged();
        long floor = head - ring.size();
        Cursor from = start instanceof Start.After after
                ? after.cursor()
                : new Cursor(epoch, start instanceof Start.Oldest ? floor : head);
        Gap gap = gapAfter(from, floor);
        long position = gap == null ? from.n() : floor;
        int count = (int) Math.min(maxMessages, head - position);
        List<Message> messages = new ArrayList<>(Math.min(count, 64));
        for (long jsonBytes = 0; messages.size() < count && jsonBytes <= maxBytes; position++) {
            Message message = ring.get((int) (position - floor));
            messages.add(message);
            jsonBytes += message.json().length;
        }
        return new Slice(from, gap, messages, new Cursor(epoch, position));
    }

    private @Nullable Gap gapAfter(Cursor cursor, long floor) {
        if (!cursor.epoch().equals(epoch) || cursor.n() > head) {
            return new Gap.Reset(new Cursor(epoch, floor));
        }
        return cursor.n() < floor ? new Gap.Expired(floor - cursor.n(), new Cursor(epoch, floor)) : null;
    }

    synchronized Message append(byte[] escapedData) {
        long n = head + 1;
        Message message = new Message(new Cursor(epoch, n), escapedData, nanoClock.getAsLong());
        ring.addLast(message);
        head = n;
        account(message.retainedBytes());
        if (ring.size() == 2) {
            budget.markTrimmable(this);
        }
        while (ring.size() > 1 && (ring.size() > retention.messages() || bytes > retention.bytes())) {
            dropOldest();
        }
        return message;
    }

    synchronized void dropAged() {
        long cutoff = nanoClock.getAsLong() - retention.age().toNanos();
        while (ring.size() > 0 && ring.get(0).arrivalNanos() - cutoff <= 0) {
            dropOldest();
        }
    }

    synchronized void clear() {
        while (ring.size() > 0) {
            dropOldest();
        }
    }

    /** When the oldest message arrived, unless it is also the newest, which only age may drop. */
    synchronized OptionalLong oldestTrimmable() {
        return ring.size() > 1 ? OptionalLong.of(ring.get(0).arrivalNanos()) : OptionalLong.empty();
    }

    synchronized void trimOne() {
        if (ring.size() > 1) {
            dropOldest();
        }
    }

    private void dropOldest() {
        account(-ring.removeFirst().retainedBytes());
        if (ring.size() == 1) {
            budget.unmarkTrimmable(this);
        }
    }

    private void account(long change) {
        bytes += change;
        budget.add(change);
    }
}
