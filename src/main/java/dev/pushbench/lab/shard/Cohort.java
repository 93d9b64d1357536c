package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import java.util.ArrayList;
import java.util.List;

/** The subscribers and publishers of a shard whose figures are reported together. */
final class Cohort {
    final LatencyLog latency = new LatencyLog();

    /** In no figure. It only tells the drain how slow the server can be. */
    final LatencyLog leadInLatency = new LatencyLog();

    final LatencyLog catchUp = new LatencyLog();
    final List<Receiver> subscribers = new ArrayList<>();
    final List<PlannedPublisher> publishers = new ArrayList<>();
    final List<FaultInjector> injectors = new ArrayList<>();

    private Publishes others = Publishes.NONE;

    /** Adds those of a publisher that no topology names. */
    void addPublishes(Publishes more) {
        others = others.plus(more);
    }

    /** Only once the topics are settled. */
    Audit audit(Published published) {
        Delivery delivery = Receiver.delivery(subscribers);
        long heldUp = subscribers.stream().mapToLong(Receiver::heldUp).sum();
        long untimed = subscribers.stream().mapToLong(Receiver::missingInLeadIn).sum();
        return new Audit(
                subscribers.size(),
                delivery,
                heldUp,
                publishers.stream()
                        .map(publisher -> published.of(publisher.id()).summary(publisher.schedule.count()))
                        .reduce(others, Publishes::plus),
                Times.of(latency.total(), delivery.lost() + heldUp - untimed),
                Times.of(
                        catchUp.total(),
                        injectors.stream().filter(FaultInjector::neverCaughtUp).count()));
    }
}
