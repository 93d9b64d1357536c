package dev.pushbench.lab.shard;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What one user publishes on one topic, numbered through all the schedules that it is given. It runs on the user's loop,
 * and subscribers on other loops ask it which messages may still come.
 */
final class OpenPublisher extends Publisher implements FaultLog.Series {
    private static final int MOST_MESSAGES = 100_000_000;

    final OpenTopic topic;
    private final OpenShard shard;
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
        super(shard.payloads, new LateSends(), user);
        this.shard = shard;
        this.topic = topic;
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
        keepTimetable(start, start + span.toNanos(), current.ended::isDone, () -> {
            current.over = true;
            endIfSettled();
        });
        Future<?> limit = user.loop()
                .schedule(this::giveUp, span.plus(shard.patience.drain()).toNanos(), TimeUnit.NANOSECONDS);
        return current.ended.whenComplete((slowest, failure) -> limit.cancel(false));
    }

    private void giveUp() {
        Turn current = turn;
        if (current == null) {
            return;
        }
        dropTheRest();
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
    public void carried(int ticket) {
        carriedUpTo = Math.max(carriedUpTo, ticket + 1);
        super.carried(ticket);
    }

    @Override
    public void senderBroke(String cause) {
        if (id >= 0) {
            super.senderBroke(cause);
            doubt(0, carriedUpTo);
        }
    }

    @Override
    void settled(int ticket, @Nullable String failure) {
        if (failure != null) {
            doubt(ticket, ticket + 1);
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
        PublishOutcome own = outcome(0, List.of());
        return new PublishOutcome(own.sent(), own.accepted().plus(seen), seen, own.refused(), own.resent());
    }

    @Override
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
