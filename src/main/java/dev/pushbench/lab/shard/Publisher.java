package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.PublishLog;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.measure.Ranges;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends stamped messages as they fall due, notes how late it is with them, and logs what becomes of them. What the sender
 * cannot take yet waits as numbers, not as bytes. For the user's loop, though any thread may ask for the outcome.
 */
abstract class Publisher implements Receipts {
    private static final int PROBE_TICKET = -1;

    final Timetable timetable = new Timetable();
    final LateSends lateSends;
    final UserContext user;

    private final Payloads payloads;
    private final LatencyLog.Writer lateness;
    private final PublishLog log = new PublishLog();
    private final Ranges waiting = new Ranges();
    private @Nullable Sender sender;
    private int nextDue;

    Publisher(Payloads payloads, LateSends lateSends, UserContext user) {
        this.payloads = payloads;
        this.lateSends = lateSends;
        this.user = user;
        this.lateness = user.statistics().lateness.writer(user.loop());
    }

    /** Its number in stamps. */
    abstract int id();

    /** It has heard what became of a message. */
    abstract void settled(int ticket, @Nullable String failure);

    final Sender sendThrough(Sender sender) {
        this.sender = sender;
        return sender;
    }

    final void disconnect() {
        sender = null;
    }

    /**
     * Takes up each message when it is due, and then runs {@code done}, though not before the end unless it is given up.
     *
     * @param ableNanos when the server let the publisher begin; a wait before that is not the generator's lateness
     */
    final void keepTimetable(long ableNanos, long endNanos, BooleanSupplier givenUp, Runnable done) {
        takeUpDue(ableNanos);
        boolean through = nextDue == timetable.count();
        long wait = (through ? endNanos : timetable.dueAt(nextDue)) - System.nanoTime();
        if ((through && wait <= 0) || givenUp.getAsBoolean()) {
            done.run();
        } else {
            user.loop().schedule(() -> keepTimetable(ableNanos, endNanos, givenUp, done), wait, TimeUnit.NANOSECONDS);
        }
    }

    private void takeUpDue(long ableNanos) {
        long now = System.nanoTime();
        int first = nextDue;
        for (; nextDue < timetable.count() && now - timetable.dueAt(nextDue) >= 0; nextDue++) {
            tookUp(lateBy(nextDue, now, ableNanos));
            waiting.add(nextDue);
        }
        if (nextDue > first) {
            // As late as if it had been able from the start: the wait for its connection was the server's.
            long late = lateBy(first, now, ableNanos);
            lateSends.add(first, nextDue - 1, timetable.dueAt(first) + late, late);
        }
        senderReady();
    }

    /** It has taken up a message so long after that was due. */
    void tookUp(long lateNanos) {
        lateness.record(lateNanos);
    }

    private long lateBy(int sequence, long now, long ableNanos) {
        return Math.min(now - timetable.dueAt(sequence), now - ableNanos);
    }

    /** Sends one message outside the timetable. */
    final void send(int sequence) {
        waiting.add(sequence);
        senderReady();
    }

    final void sendProbe(int topic) {
        if (sender != null && sender.isReady()) {
            sender.send(payloads.make(payloads.probe(), payloads.probeOf(topic)), PROBE_TICKET);
            sender.flush();
        }
    }

    /** What has not been sent by now never is. */
    final void dropTheRest() {
        nextDue = timetable.count();
        while (!waiting.isEmpty()) {
            waiting.removeFirst();
        }
    }

    @Override
    public final void senderReady() {
        Sender way = sender;
        if (way == null || waiting.isEmpty() || user.state().drained) {
            return;
        }
        while (!waiting.isEmpty() && way.isReady()) {
            int sequence = waiting.removeFirst();
            enter(log::sent, sequence);
            way.send(payloads.make(id(), sequence), sequence);
        }
        way.flush();
    }

    @Override
    public final void acknowledged(int ticket) {
        settle(ticket, log::acknowledged, null);
    }

    @Override
    public void carried(int ticket) {
        settle(ticket, log::carried, null);
    }

    @Override
    public final void refused(int ticket, String cause) {
        settle(ticket, log::refused, cause);
    }

    @Override
    public final void unanswered(int ticket, String cause) {
        settle(ticket, unknown -> {}, cause);
    }

    @Override
    public final void resent(int ticket) {
        if (!user.state().sealed) {
            enter(log::resent, ticket);
        }
    }

    @Override
    public void senderBroke(String cause) {
        if (!user.state().sealed) {
            synchronized (this) {
                log.connectionBroke();
            }
            user.statistics().publishFailures.add(cause);
        }
    }

    private void settle(int ticket, IntConsumer entry, @Nullable String failure) {
        if (user.state().sealed) {
            return;
        }
        if (failure != null) {
            user.statistics().publishFailures.add(failure);
        }
        if (ticket != PROBE_TICKET) {
            enter(entry, ticket);
            settled(ticket, failure);
        }
    }

    private synchronized void enter(IntConsumer entry, int sequence) {
        entry.accept(sequence);
    }

    /** With all that reached anyone in the audience, which knows the publisher by that index. */
    final synchronized PublishOutcome outcome(int index, List<Ledger> audience) {
        return log.outcome(index, audience);
    }
}
