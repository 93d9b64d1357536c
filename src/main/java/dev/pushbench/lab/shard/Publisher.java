package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.PublishLog;
import dev.pushbench.lab.measure.Schedule;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Sends a participant's stamped messages when they are due, and logs what becomes of them. */
final class Publisher implements Receipts {
    private static final int PROBE_TICKET = -1;

    final int id;
    final Schedule schedule;
    final PublishLog log = new PublishLog();
    final LocalTopic topic;

    private final Payloads payloads;
    private final RunState state;
    private final Statistics statistics;
    private final EventLoop loop;
    private final Dispatcher dispatcher;
    private final CompletableFuture<Void> scheduleEnded = new CompletableFuture<>();
    private @Nullable Sender sender;
    private int settled;
    private long ableNanos;

    /** It is the topic's publisher with that index. */
    Publisher(LocalTopic topic, int index, UserContext user) {
        this.topic = topic;
        this.id = topic.definition.firstPublisher() + index;
        this.schedule = topic.schedules[index];
        this.loop = user.loop();
        this.payloads = topic.stamps.payloads();
        this.state = user.state();
        this.statistics = user.statistics();
        Timetable timetable = new Timetable();
        timetable.add(schedule);
        this.dispatcher = new Dispatcher(timetable, topic.lateSends[index], user, this::sending);
    }

    Sender sendThrough(Sender sender) {
        this.sender = sender;
        dispatcher.sendThrough(sender);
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
        dispatcher.takeUpDue(ableNanos);
        if (dispatcher.isThrough() || state.drained) {
            scheduleEnded.complete(null);
        } else {
            loop.schedule(this::takeUpDue, dispatcher.nextDueNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private byte[] sending(int sequence) {
        log.sent(sequence);
        return payloads.make(id, sequence);
    }

    /** Whether it has heard what became of each of its messages. */
    boolean hasFinished() {
        return settled >= schedule.count();
    }

    /** Sends one message outside the schedule. */
    void answer(int sequence) {
        dispatcher.send(sequence);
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
        dispatcher.sendWaiting();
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
