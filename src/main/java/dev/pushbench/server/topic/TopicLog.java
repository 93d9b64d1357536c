package dev.pushbench.server.topic;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The retained messages of one topic, numbered without holes. Any thread may call any method.
 *
 * <p>A <em>position</em> is a message's number plus an offset that grows when the epoch changes. Positions thus only
 * ever rise, and one comparison tells a reader whether there is news of any kind.
 */
public final class TopicLog {
    /** No epoch is this short, so reading from here gives a reset. */
    private static final Start IN_AN_EARLIER_EPOCH = new Start.After(new Cursor("0", 0));

    private final Retention retention;
    private final HistoryBudget budget;
    private final LongSupplier nanoClock;
    private final MessageRing ring = new MessageRing();
    private String epoch;
    private long offset;
    private long bytes;
    private volatile long head;

    TopicLog(String epoch, Retention retention, HistoryBudget budget, LongSupplier nanoClock) {
        this.epoch = epoch;
        this.retention = retention;
        this.budget = budget;
        this.nanoClock = nanoClock;
    }

    /** The position of the newest message, read without a lock. */
    public long head() {
        return head;
    }

    public synchronized Cursor headCursor() {
        return new Cursor(epoch, head - offset);
    }

    public synchronized Start after(long position) {
        return position < offset ? IN_AN_EARLIER_EPOCH : new Start.After(new Cursor(epoch, position - offset));
    }

    /** A cursor of another epoch lies before every position. */
    public synchronized long positionOf(Cursor cursor) {
        return cursor.epoch().equals(epoch) ? offset + cursor.n() : -1;
    }

    /** Whether this is a cursor that can be read from without a gap. */
    public synchronized boolean holds(Start start) {
        return start instanceof Start.After after && gapAfter(after.cursor(), head - offset - ring.size()) == null;
    }

    /** Reads at most {@code maxMessages}, stopping after the one that takes their JSON past {@code maxBytes}. */
    public synchronized Slice read(Start start, int maxMessages, long maxBytes) {
        dropAged();
        long newest = head - offset;
        long floor = newest - ring.size();
        Cursor from = start instanceof Start.After after
                ? after.cursor()
                : new Cursor(epoch, start instanceof Start.Oldest ? floor : newest);
        Gap gap = gapAfter(from, floor);
        long n = gap == null ? from.n() : floor;
        int count = (int) Math.min(maxMessages, newest - n);
        List<Message> messages = new ArrayList<>(Math.min(count, 64));
        for (long jsonBytes = 0; messages.size() < count && jsonBytes <= maxBytes; n++) {
            Message message = ring.get((int) (n - floor));
            messages.add(message);
            jsonBytes += message.json().length;
        }
        return new Slice(from, gap, messages, new Cursor(epoch, n), offset + n);
    }

    private @Nullable Gap gapAfter(Cursor cursor, long floor) {
        if (!cursor.epoch().equals(epoch) || cursor.n() > head - offset) {
            return new Gap.Reset(new Cursor(epoch, floor));
        }
        return cursor.n() < floor ? new Gap.Expired(floor - cursor.n(), new Cursor(epoch, floor)) : null;
    }

    /** Drops all history and goes on after a cursor that is ahead of the log or of another epoch. */
    synchronized void skipTo(Cursor cursor) {
        clear();
        if (!cursor.epoch().equals(epoch)) {
            epoch = cursor.epoch();
            offset = head + 1;
        }
        head = offset + cursor.n();
    }

    synchronized Message append(byte[] escapedData, long ageNanos) {
        long position = head + 1;
        Message message =
                new Message(new Cursor(epoch, position - offset), escapedData, nanoClock.getAsLong() - ageNanos);
        ring.addLast(message);
        head = position;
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
