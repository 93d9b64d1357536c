package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ranges;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands a publisher's messages to its sender as they fall due, and notes how late it is with them. What the sender cannot
 * take yet waits as numbers, not as bytes. For the user's loop.
 */
final class Dispatcher {
    private final Timetable timetable;
    private final LateSends lateSends;
    private final LatencyLog.Writer lateness;
    private final RunState state;
    private final IntFunction<byte[]> sending;
    private final Ranges waiting = new Ranges();
    private @Nullable Sender sender;
    private int nextDue;

    /** {@code sending} is told of each message as it goes, and makes it. */
    Dispatcher(Timetable timetable, LateSends lateSends, UserContext user, IntFunction<byte[]> sending) {
        this.timetable = timetable;
        this.lateSends = lateSends;
        this.lateness = user.statistics().lateness.writer(user.loop());
        this.state = user.state();
        this.sending = sending;
    }

    void sendThrough(@Nullable Sender sender) {
        this.sender = sender;
    }

    /** @param ableNanos when the server let the publisher begin; a wait before that is not the generator's lateness */
    void takeUpDue(long ableNanos) {
        long now = System.nanoTime();
        int first = nextDue;
        for (; !isThrough() && now - timetable.dueAt(nextDue) >= 0; nextDue++) {
            lateness.record(lateBy(nextDue, now, ableNanos));
            waiting.add(nextDue);
        }
        if (nextDue > first) {
            // As late as if it had been able from the start: the wait for its connection was the server's.
            long late = lateBy(first, now, ableNanos);
            lateSends.add(first, nextDue - 1, timetable.dueAt(first) + late, late);
        }
        sendWaiting();
    }

    private long lateBy(int sequence, long now, long ableNanos) {
        return Math.min(now - timetable.dueAt(sequence), now - ableNanos);
    }

    /** Whether the last message has fallen due. */
    boolean isThrough() {
        return nextDue == timetable.count();
    }

    long nextDueNanos() {
        return timetable.dueAt(nextDue);
    }

    /** Sends one message outside the timetable. */
    void send(int sequence) {
        waiting.add(sequence);
        sendWaiting();
    }

    void sendWaiting() {
        Sender way = sender;
        if (way == null || waiting.isEmpty() || state.drained) {
            return;
        }
        while (!waiting.isEmpty() && way.isReady()) {
            int sequence = waiting.removeFirst();
            way.send(sending.apply(sequence), sequence);
        }
        way.flush();
    }

    /** What has not been sent by now never is. */
    void dropTheRest() {
        nextDue = timetable.count();
        while (!waiting.isEmpty()) {
            waiting.removeFirst();
        }
    }
}
