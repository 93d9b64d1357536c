package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.LastMile;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Latency;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides what each client of a run is put through, and keeps the figures of the bad ones apart. */
final class Ordeals {
    private final Stage stage;
    private final Distance distance;
    private final Random random;
    private final Map<Misbehaviour, Cohort> bad = new EnumMap<>(Misbehaviour.class);
    private final Map<Integer, Misbehaviour> byClient = new HashMap<>();

    /** Has members only if there is a storm. */
    private final Cohort healthy = new Cohort();

    /** How one client is connected, and where it puts what it receives. */
    record Seat(@Nullable LastMile lastMile, Subscriber subscriber, Inbox inbox) {}

    private static final class Cohort {
        final LatencyLog latency = new LatencyLog();
        final LatencyLog catchUp = new LatencyLog();
        final List<Ordeal> members = new ArrayList<>();

        @Nullable
        Latency catchUpTimes() {
            return Latency.of(
                    catchUp.total(),
                    members.stream().filter(Ordeal::neverCaughtUp).count());
        }
    }

    Ordeals(Stage stage) {
        this.stage = stage;
        this.distance = Network.distance(stage.spec.settings());
        this.random = new Random(((long) stage.spec.settings().count(Setting.SEED) << 16) + stage.spec.repeat());
        PrimitiveIterator.OfInt drawn = IntStream.generate(() -> random.nextInt(stage.spec.clients()))
                .distinct()
                .iterator();
        for (Misbehaviour kind : Misbehaviour.values()) {
            for (int left = kind.clients(stage.spec); left > 0; left--) {
                byClient.put(drawn.nextInt(), kind);
            }
        }
    }

    /** That of a client that behaves; null if nothing lies between it and the server. */
    @Nullable
    LastMile lastMile() {
        return distance.equals(Distance.NONE) ? null : new LastMile(distance, false);
    }

    /** Subscribes a client, counted from 0, to a topic with one publisher. */
    Seat seat(int client, EventLoop loop, Topic topic, @Nullable Publisher answerer) {
        Misbehaviour kind = byClient.get(client);
        if (kind == null && !stage.spec.settings().has(Setting.STORM_AT)) {
            Subscriber subscriber = topic.addSubscriber(loop, answerer);
            return new Seat(lastMile(), subscriber, subscriber);
        }
        Cohort cohort = kind == null ? healthy : bad.computeIfAbsent(kind, unused -> new Cohort());
        Subscriber subscriber = kind == null ? topic.addSubscriber(loop, null) : topic.addApart(loop, cohort.latency);
        LastMile lastMile = new LastMile(distance, kind == Misbehaviour.SLOW || kind == Misbehaviour.STALLED);
        Ordeal ordeal = new Ordeal(stage, loop, lastMile, topic, subscriber, cohort.catchUp);
        cohort.members.add(ordeal);
        double phase = random.nextDouble();
        stage.loadStart.thenAcceptAsync(start -> ordeal.begin(start, kind, phase), loop);
        return new Seat(lastMile, subscriber, ordeal);
    }

    /** Only once the topics are audited. */
    List<BadClients> badClients() {
        List<BadClients> all = new ArrayList<>();
        bad.forEach((kind, cohort) -> {
            Delivery delivery = cohort.members.stream()
                    .map(ordeal -> ordeal.subscriber.delivery())
                    .reduce(Delivery.NONE, Delivery::plus);
            long heldUp = cohort.members.stream()
                    .mapToLong(ordeal -> ordeal.topic.heldUp())
                    .sum();
            all.add(new BadClients(
                    kind.label(),
                    cohort.members.size(),
                    delivery,
                    Latency.of(cohort.latency.total(), delivery.lost() + heldUp),
                    cohort.catchUpTimes()));
        });
        return all;
    }

    /** Null if the clients were spared. Only once the topics are audited. */
    @Nullable
    Hardship summary() {
        boolean near = distance.equals(Distance.NONE);
        return near && bad.isEmpty() && healthy.members.isEmpty()
                ? null
                : new Hardship(near ? null : distance, badClients(), healthy.catchUpTimes());
    }
}
