package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LateSends;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.PublishLog;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.workload.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic as one shard sees it: when all its messages are due, and those of its users that are here. */
final class LocalTopic {
    /** More than {@link Schedule#dueBy} and {@link Schedule#dueAt} can disagree by. */
    private static final long ROUNDING_NANOS = 1000;

    final String name;
    final Topic definition;

    /** Whether another shard uses it too. */
    final boolean isShared;

    final Stamps stamps;
    final Schedule[] schedules;

    /** Empty for a publisher in another shard. */
    final LateSends[] lateSends;

    /** Null for one in another shard. */
    final @Nullable PlannedPublisher[] publishers;

    final List<PlannedSubscriber> subscribers = new ArrayList<>(1);

    private final long leadInNanos;
    private volatile long timedFromNanos;

    LocalTopic(Topic definition, boolean isShared, String name, Duration load, Duration leadIn, Stamps stamps) {
        this.leadInNanos = leadIn.toNanos();
        this.isShared = isShared;
        this.stamps = stamps;
        this.name = name;
        this.definition = definition;
        this.schedules =
                definition.paces().stream().map(pace -> pace.schedule(load)).toArray(Schedule[]::new);
        this.lateSends = Stream.generate(LateSends::new).limit(schedules.length).toArray(LateSends[]::new);
        this.publishers = new PlannedPublisher[schedules.length];
    }

    int number() {
        return definition.number();
    }

    long awaitingProbe() {
        return subscribers.stream().filter(PlannedSubscriber::awaitsProbe).count();
    }

    void probe() {
        PlannedPublisher first = publishers[0];
        if (first != null) {
            first.probe();
        }
    }

    /** It goes by the due time, since the time of arrival would sort messages by their latency. */
    boolean isInLeadIn(long dueNanos) {
        return dueNanos - timedFromNanos < 0;
    }

    void scheduleFrom(long startNanos) {
        timedFromNanos = startNanos + leadInNanos;
        for (Schedule schedule : schedules) {
            schedule.startAt(startNanos);
        }
    }

    void report(Map<Integer, PublishOutcome> outcomes) {
        List<Ledger> ledgers =
                subscribers.stream().map(subscriber -> subscriber.ledger).toList();
        for (int i = 0; i < publishers.length; i++) {
            PlannedPublisher publisher = publishers[i];
            outcomes.put(
                    definition.firstPublisher() + i,
                    publisher == null ? new PublishLog().outcome(i, ledgers) : publisher.outcome(i, ledgers));
        }
    }

    void settle(Published published) {
        List<PublishOutcome> outcomes = IntStream.range(0, schedules.length)
                .mapToObj(i -> published.of(definition.firstPublisher() + i))
                .toList();
        List<Ranges> accepted = outcomes.stream().map(PublishOutcome::accepted).toList();
        List<Ranges> heldUp = IntStream.range(0, schedules.length)
                .mapToObj(i -> outcomes.get(i).heldUp(schedules[i].count()))
                .toList();
        for (PlannedSubscriber subscriber : subscribers) {
            subscriber.settle(
                    accepted,
                    heldUp,
                    publisher -> outcomes.get(publisher).resent(),
                    publisher ->
                            new Series(this, publisher, outcomes.get(publisher).seen()));
        }
        for (int i = 0; leadInNanos > 0 && i < schedules.length; i++) {
            Ranges leadIn = accepted.get(i).plus(heldUp.get(i)).intersect(Ranges.of(0, firstTimed(schedules[i])));
            for (PlannedSubscriber subscriber : subscribers) {
                subscriber.settleLeadIn(i, leadIn);
            }
        }
    }

    private int firstTimed(Schedule schedule) {
        int first = schedule.dueBy(timedFromNanos + ROUNDING_NANOS);
        while (first > 0 && !isInLeadIn(schedule.dueAt(first - 1))) {
            first--;
        }
        return first;
    }

    private record Series(LocalTopic local, int index, Ranges seen) implements FaultLog.Series {
        @Override
        public String topic() {
            return local.name;
        }

        @Override
        public boolean isShared() {
            return local.isShared;
        }

        @Override
        public String publisher() {
            return local.stamps.nameOf(local.definition.firstPublisher() + index);
        }

        @Override
        public long nanoTime(int number) {
            return local.schedules[index].dueAt(number);
        }

        @Override
        public Long sequence(int number) {
            return (long) number;
        }

        @Override
        public String stamp(int number) {
            return local.stamps.payloads().stampOf(local.definition.firstPublisher() + index, number);
        }
    }
}
