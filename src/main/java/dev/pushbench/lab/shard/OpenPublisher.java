package dev.pushbench.lab.shard;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.PublishLog;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one user publishes on one topic, numbered through all the schedules that it is given. It runs on the user's loop,
 * and subscribers on other loops ask it which messages may still come.
 */
final class OpenPublisher implements Receipts, FaultLog.Series {
    private static final int MOST_MESSAGES = 100_000_000;

    final OpenTopic topic;
    final Timetable timetable = new Timetable();
    final LateSends lateSends = new LateSends();

    private final OpenShard shard;
    private final UserContext user;
    private final PublishLog log = new PublishLog();
    private final Dispatcher dispatcher;
    private final AtomicInteger reached = new AtomicInteger();

    /** Those of the present schedule that have no receipt yet. */
    private final Ranges unsettled = new Ranges();

    /** Refused, unanswered, never sent, or on a connection that broke. */
    private final Ranges doubtful = new Ranges();

    private Ranges seen = new Ranges();
    private @Nullable Turn turn;
    private int id = -1;
    private int carriedUpTo;

    /** One schedule being followed. */
    private static final class Turn {
        final CompletableFuture<Duration> ended = new CompletableFuture<>();

        @Nullable
        String failure;

        long slowestNanos;
        boolean over;
    }

    OpenPublisher(OpenShard shard, OpenTopic topic, UserContext user) {
        this.shard = shard;
        this.topic = topic;
        this.user = user;
        this.dispatcher = new Dispatcher(timetable, lateSends, user, this::sending);
    }

    /** Null once the user has left. */
    void sendThrough(@Nullable Sender sender) {
        dispatcher.sendThrough(sender);
    }

    /** Gives the longest wait for a receipt, once the span is over and all have come or the patience is used up. */
    CompletableFuture<Duration> follow(Schedule schedule, Duration span) {
        if ((long) timetable.count() + schedule.count() > MOST_MESSAGES) {
            throw shard.refuse("a user can publish 100 million messages on a topic; lower the rate or the time");
        }
        if (id < 0) {
            id = shard.enrol(this);
        }
        Turn current = new Turn();
        turn = current;
        unsettled.add(timetable.count(), timetable.count() + schedule.count());
        long start = System.nanoTime();
        schedule.startAt(start);
        timetable.add(schedule);
        topic.begin(this);
        takeUpDue(current, start, start + span.toNanos());
        Future<?> limit = user.loop()
                .schedule(this::giveUp, span.plus(shard.patience.drain()).toNanos(), TimeUnit.NANOSECONDS);
        return current.ended.whenComplete((slowest, failure) -> limit.cancel(false));
    }

    private void takeUpDue(Turn current, long startNanos, long endNanos) {
        if (current.ended.isDone()) {
            return;
        }
        dispatcher.takeUpDue(startNanos);
        long wait = (dispatcher.isThrough() ? endNanos : dispatcher.nextDueNanos()) - System.nanoTime();
        if (dispatcher.isThrough() && wait <= 0) {
            current.over = true;
            endIfSettled();
        } else {
            user.loop().schedule(() -> takeUpDue(current, startNanos, endNanos), wait, TimeUnit.NANOSECONDS);
        }
    }

    private byte[] sending(int sequence) {
        synchronized (this) {
            log.sent(sequence);
        }
        return shard.payloads.make(id, sequence);
    }

    @Override
    public void senderReady() {
        dispatcher.sendWaiting();
    }

    private void giveUp() {
        Turn current = turn;
        if (current == null) {
            return;
        }
        dispatcher.dropTheRest();
        current.over = true;
        if (!unsettled.isEmpty() && current.failure == null) {
            current.failure = "the server had not taken every message when the drain ended";
        }
        while (!unsettled.isEmpty()) {
            int sequence = unsettled.removeFirst();
            doubt(sequence, sequence + 1);
        }
        endIfSettled();
    }

    private void endIfSettled() {
        Turn current = turn;
        if (current == null || !current.over || !unsettled.isEmpty()) {
            return;
        }
        turn = null;
        topic.end(this);
        if (current.failure == null) {
            current.ended.complete(Duration.ofNanos(current.slowestNanos));
        } else {
            current.ended.completeExceptionally(new LabException(current.failure));
        }
    }

    @Override
    public void acknowledged(int ticket) {
        settle(ticket, log::acknowledged, null);
    }

    @Override
    public void carried(int ticket) {
        carriedUpTo = Math.max(carriedUpTo, ticket + 1);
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
    public synchronized void resent(int ticket) {
        log.resent(ticket);
    }

    @Override
    public void senderBroke(String cause) {
        if (id >= 0 && !user.state().sealed) {
            synchronized (this) {
                log.connectionBroke();
            }
            doubt(0, carriedUpTo);
            user.statistics().publishFailures.add(cause);
        }
    }

    private void settle(int ticket, IntConsumer entry, @Nullable String failure) {
        if (user.state().sealed) {
            return;
        }
        synchronized (this) {
            entry.accept(ticket);
        }
        if (failure != null) {
            doubt(ticket, ticket + 1);
            user.statistics().publishFailures.add(failure);
        }
        Turn current = turn;
        if (current != null && unsettled.remove(ticket)) {
            current.slowestNanos = Math.max(current.slowestNanos, System.nanoTime() - timetable.dueAt(ticket));
            current.failure = current.failure == null ? failure : current.failure;
            // The sender may be in the middle of a send, and the user's next step must not run inside it.
            if (current.over && unsettled.isEmpty()) {
                user.loop().execute(this::endIfSettled);
            }
        }
    }

    private synchronized void doubt(int from, int to) {
        doubtful.add(from, to);
    }

    /** A subscriber has the message. */
    void arrived(int sequence) {
        if (sequence >= reached.get()) {
            reached.accumulateAndGet(sequence + 1, Math::max);
        }
    }

    /** Those of the messages that a subscriber should wait for, since they are on their way or yet to be sent. */
    synchronized Ranges toCome(Ranges messages) {
        return messages.minus(doubtful.minus(Ranges.of(0, reached.get())));
    }

    /** Those of the messages of which nothing shows so far that the server has them. */
    synchronized Ranges notTaken(Ranges messages) {
        return messages.minus(outcome().accepted()).minus(Ranges.of(0, reached.get()));
    }

    /** With no receipts, closing could cut off what the server has yet to read, and the server would get the blame. */
    boolean mayClose() {
        return toCome(Ranges.of(Math.min(reached.get(), carriedUpTo), carriedUpTo))
                        .isEmpty()
                || !topic.isAwaited(timetable.dueAt(carriedUpTo - 1));
    }

    /** For the audit, with what one subscriber saw. */
    synchronized void seenBy(Ranges messages) {
        seen = seen.plus(messages);
    }

    synchronized PublishOutcome outcome() {
        PublishOutcome own = log.outcome(0, List.of());
        return new PublishOutcome(own.sent(), own.accepted().plus(seen), seen, own.refused(), own.resent());
    }

    int id() {
        return id;
    }

    @Override
    public String topic() {
        return shard.site.secrets().hide(topic.name);
    }

    @Override
    public String publisher() {
        return String.valueOf(user.number());
    }

    @Override
    public synchronized Ranges seen() {
        return seen;
    }

    @Override
    public long nanoTime(int number) {
        return timetable.dueAt(number);
    }

    @Override
    public Long sequence(int number) {
        return (long) number;
    }

    @Override
    public String stamp(int number) {
        return shard.payloads.stampOf(id, number);
    }
}
