package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.PublishLog;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Sends stamped messages when they are due. What the sender cannot take yet waits as numbers, not as bytes. */
final class Publisher implements Receipts {
    private static final int PROBE_TICKET = -1;

    final int id;
    final Schedule schedule;
    final PublishLog log = new PublishLog();
    final LocalTopic topic;

    private final LateSends lateSends;
    private final Payloads payloads;
    private final RunState state;
    private final Statistics statistics;
    private final EventLoop loop;
    private final LatencyLog.Writer lateness;
    private final Ranges waiting = new Ranges();
    private final CompletableFuture<Void> scheduleEnded = new CompletableFuture<>();
    private @Nullable Sender sender;
    private int nextDue;
    private int settled;
    private long ableNanos;

    /** It is the topic's publisher with that index. */
    Publisher(LocalTopic topic, int index, UserContext user) {
        this.topic = topic;
        this.id = topic.definition.firstPublisher() + index;
        this.schedule = topic.schedules[index];
        this.lateSends = topic.lateSends[index];
        this.loop = user.loop();
        this.payloads = topic.stamps.payloads();
        this.state = user.state();
        this.statistics = user.statistics();
        this.lateness = statistics.lateness.writer(loop);
    }

    Sender sendThrough(Sender sender) {
        this.sender = sender;
        return sender;
    }

    /**
     * Any thread may call it. Completes when the last message has fallen due.
     *
     * @param ableNanos when the server let the publisher begin; a wait before that is not the generator's lateness
     */
    CompletableFuture<Void> followSchedule(long startNanos, long ableNanos) {
        this.ableNanos = ableNanos;
        schedule.startAt(startNanos);
        loop.execute(this::takeUpDue);
        return scheduleEnded;
    }

    private void takeUpDue() {
        long now = System.nanoTime();
        int first = nextDue;
        for (; nextDue < schedule.count() && now - schedule.dueAt(nextDue) >= 0; nextDue++) {
            lateness.record(lateBy(nextDue, now));
            waiting.add(nextDue);
        }
        if (nextDue > first) {
            // As late as if it had been able from the start: the wait for its connection was the server's.
            long late = lateBy(first, now);
            lateSends.add(first, nextDue - 1, schedule.dueAt(first) + late, late);
        }
        senderReady();
        if (nextDue == schedule.count() || state.drained) {
            scheduleEnded.complete(null);
        } else {
            loop.schedule(this::takeUpDue, schedule.dueAt(nextDue) - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private long lateBy(int sequence, long now) {
        return Math.min(now - schedule.dueAt(sequence), now - ableNanos);
    }

    /** Whether it has heard what became of each of its messages. */
    boolean hasFinished() {
        return settled >= schedule.count();
    }

    /** Sends one message outside the schedule. */
    void answer(int sequence) {
        waiting.add(sequence);
        senderReady();
    }

    /** Any thread may call it. */
    void probe() {
        loop.execute(() -> {
            if (sender != null && sender.isReady()) {
                sender.send(payloads.make(Payloads.PROBE, topic.number()), PROBE_TICKET);
                sender.flush();
            }
        });
    }

    @Override
    public void senderReady() {
        if (sender == null || waiting.isEmpty() || state.drained) {
            return;
        }
        while (!waiting.isEmpty() && sender.isReady()) {
            int sequence = waiting.removeFirst();
            log.sent(sequence);
            sender.send(payloads.make(id, sequence), sequence);
        }
        sender.flush();
    }

    @Override
    public void acknowledged(int ticket) {
        settle(ticket, log::acknowledged, null);
    }

    @Override
    public void carried(int ticket) {
        settle(ticket, log::carried, null);
    }

    @Override
    public void refused(int ticket, String cause) {
        settle(ticket, log::refused, cause);
    }

    @Override
    public void unanswered(int ticket, String cause) {
        settle(ticket, unknown -> {}, cause);
    }

    @Override
    public void resent(int ticket) {
        if (!state.sealed) {
            log.resent(ticket);
        }
    }

    @Override
    public void senderBroke(String cause) {
        if (!state.sealed) {
            log.connectionBroke();
            statistics.publishFailures.add(cause);
        }
    }

    private void settle(int ticket, IntConsumer entry, @Nullable String failure) {
        if (state.sealed) {
            return;
        }
        if (failure != null) {
            statistics.publishFailures.add(failure);
        }
        if (ticket != PROBE_TICKET) {
            entry.accept(ticket);
            settled++;
            statistics.listener.published(System.nanoTime() - schedule.dueAt(ticket), failure);
        }
    }
}
