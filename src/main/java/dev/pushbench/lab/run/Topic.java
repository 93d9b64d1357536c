package dev.pushbench.lab.run;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Ledger;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The publishers of one topic and the subscribers that must get all they send. */
final class Topic {
    final String name;

    /** Whether it carries answers, which are timed from the message they answer. */
    final boolean answers;

    private final Stage stage;
    private final Publisher[] publishers;
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final Set<Subscriber> apart = new HashSet<>(0);
    private long heldUp;

    /**
     * The settled ledgers of one or more topics.
     *
     * @param neverArrived deliveries that were lost, or whose message was held up and never sent
     */
    record Audit(Delivery delivery, Publishes publishes, long neverArrived) {
        static final Audit NONE = new Audit(Delivery.NONE, Publishes.NONE, 0);

        Audit plus(Audit other) {
            return new Audit(
                    delivery.plus(other.delivery), publishes.plus(other.publishes), neverArrived + other.neverArrived);
        }
    }

    /** The publishers have consecutive numbers. */
    Topic(Stage stage, String name, List<Publisher> publishers, boolean answers) {
        this.stage = stage;
        this.name = name;
        this.publishers = publishers.toArray(Publisher[]::new);
        this.answers = answers;
    }

    Subscriber addSubscriber(EventLoop loop, @Nullable Publisher answerer) {
        return add(loop, answers ? stage.answerLatency : stage.latency, answerer);
    }

    /** A subscriber whose ledger is settled with the rest, and left out of their sum. */
    Subscriber addApart(EventLoop loop, LatencyLog log) {
        Subscriber subscriber = add(loop, log, null);
        apart.add(subscriber);
        return subscriber;
    }

    private Subscriber add(EventLoop loop, LatencyLog log, @Nullable Publisher answerer) {
        Subscriber subscriber = new Subscriber(stage, loop, publishers, log, answerer);
        subscribers.add(subscriber);
        return subscriber;
    }

    int publisherCount() {
        return publishers.length;
    }

    long scheduledMessages() {
        return Stream.of(publishers)
                .mapToLong(publisher -> publisher.schedule.count())
                .sum();
    }

    long messagesDueBy(long nanoTime) {
        return Stream.of(publishers)
                .mapToLong(publisher -> publisher.schedule.dueBy(nanoTime))
                .sum();
    }

    /** Messages that were never sent, or of which nothing is known. Only after the audit. */
    long heldUp() {
        return heldUp;
    }

    long scheduledDeliveries() {
        return scheduledMessages() * subscribers.size();
    }

    long subscribersWithoutProbe() {
        return subscribers.stream()
                .filter(subscriber -> !subscriber.hasSeenProbe())
                .count();
    }

    void probeIfNeeded() {
        if (subscribersWithoutProbe() > 0) {
            publishers[0].probe();
        }
    }

    /** Only once the stage is sealed. */
    Audit audit() {
        List<Ledger> ledgers =
                subscribers.stream().map(subscriber -> subscriber.ledger).toList();
        List<Ranges> expected = new ArrayList<>();
        Publishes publishes = Publishes.NONE;
        for (Publisher publisher : publishers) {
            Ranges own = publisher.log.expected(expected.size(), ledgers);
            expected.add(own);
            publishes = publishes.plus(publisher.log.summary(publisher.schedule.count(), own));
        }
        apart.forEach(subscriber -> subscriber.audit(expected));
        Delivery delivery = subscribers.stream()
                .filter(subscriber -> !apart.contains(subscriber))
                .map(subscriber -> subscriber.audit(expected))
                .reduce(Delivery.NONE, Delivery::plus);
        heldUp = publishes.unsent() + publishes.unknown();
        return new Audit(delivery, publishes, delivery.lost() + heldUp * (subscribers.size() - apart.size()));
    }
}
