package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongToIntFunction;

/** Notes when one user was disconnected, and passes all that it is told on. For the user's event loop. */
final class Outages implements RecoveryListener {
    /** A message may be on its way when a connection breaks, and a new subscription may take a moment to start. */
    private static final long MARGIN_NANOS = 1_000_000_000;

    private static final int MOST_KEPT = 10_000;

    private final RecoveryListener next;
    private final List<Span> over = new ArrayList<>(0);
    private int connectionsAway;
    private long sinceNanos;

    private record Span(long fromNanos, long toNanos) {}

    Outages(RecoveryListener next) {
        this.next = next;
    }

    /** Whether the user is disconnected, or was a moment ago. */
    boolean isNear(long nowNanos) {
        return connectionsAway > 0 || (!over.isEmpty() && nowNanos - over.get(over.size() - 1).toNanos < MARGIN_NANOS);
    }

    /** The messages that fell due during an outage, or close to one. */
    Ranges near(Schedule schedule) {
        return near(schedule::dueBy, schedule.count());
    }

    /** Takes how many messages had fallen due by a time, and how many there are. */
    Ranges near(LongToIntFunction dueBy, int count) {
        Ranges near = new Ranges();
        over.forEach(span -> near.add(
                dueBy.applyAsInt(span.fromNanos - MARGIN_NANOS), dueBy.applyAsInt(span.toNanos + MARGIN_NANOS)));
        if (connectionsAway > 0) {
            near.add(dueBy.applyAsInt(sinceNanos - MARGIN_NANOS), count);
        }
        return near;
    }

    boolean isAway() {
        return connectionsAway > 0;
    }

    private void begin() {
        if (connectionsAway++ == 0) {
            sinceNanos = System.nanoTime();
        }
    }

    private void end() {
        if (connectionsAway > 0 && --connectionsAway == 0) {
            if (over.size() == MOST_KEPT) {
                over.remove(0);
            }
            over.add(new Span(sinceNanos, System.nanoTime()));
        }
    }

    @Override
    public void cutOff(String cause) {
        begin();
        next.cutOff(cause);
    }

    @Override
    public void back(long nanosAway) {
        end();
        next.back(nanosAway);
    }

    @Override
    public void paused() {
        begin();
        next.paused();
    }

    @Override
    public void unpaused() {
        end();
        next.unpaused();
    }

    @Override
    public void retried(String cause) {
        next.retried(cause);
    }

    @Override
    public void refused(String cause) {
        next.refused(cause);
    }

    @Override
    public void gaveUp(String cause) {
        next.gaveUp(cause);
    }

    @Override
    public void noticed(String hint) {
        next.noticed(hint);
    }
}
