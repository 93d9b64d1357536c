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
    final String name;
    final Topic definition;
    final Stamps stamps;
    final Schedule[] schedules;

    /** Empty for a publisher in another shard. */
    final LateSends[] lateSends;

    /** Null for one in another shard. */
    final @Nullable Publisher[] publishers;

    final List<Subscriber> subscribers = new ArrayList<>(1);

    LocalTopic(Topic definition, String name, Duration load, Stamps stamps) {
        this.stamps = stamps;
        this.name = name;
        this.definition = definition;
        this.schedules =
                definition.paces().stream().map(pace -> pace.schedule(load)).toArray(Schedule[]::new);
        this.lateSends = Stream.generate(LateSends::new).limit(schedules.length).toArray(LateSends[]::new);
        this.publishers = new Publisher[schedules.length];
    }

    int number() {
        return definition.number();
    }

    IntStream awaitingProbe() {
        return subscribers.stream().filter(Subscriber::awaitsProbe).mapToInt(subscriber -> number());
    }

    void probe() {
        Publisher first = publishers[0];
        if (first != null) {
            first.probe();
        }
    }

    void scheduleFrom(long startNanos) {
        for (Schedule schedule : schedules) {
            schedule.startAt(startNanos);
        }
    }

    void report(Map<Integer, PublishOutcome> outcomes) {
        List<Ledger> ledgers =
                subscribers.stream().map(subscriber -> subscriber.ledger).toList();
        for (int i = 0; i < publishers.length; i++) {
            Publisher publisher = publishers[i];
            PublishLog log = publisher == null ? new PublishLog() : publisher.log;
            outcomes.put(definition.firstPublisher() + i, log.outcome(i, ledgers));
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
        for (Subscriber subscriber : subscribers) {
            subscriber.ledger.excuseCopies(publisher -> outcomes.get(publisher).resent());
            subscriber.settle(
                    accepted,
                    heldUp,
                    publisher ->
                            new Series(this, publisher, outcomes.get(publisher).seen()));
        }
    }

    private record Series(LocalTopic local, int index, Ranges seen) implements FaultLog.Series {
        @Override
        public String topic() {
            return local.name;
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
