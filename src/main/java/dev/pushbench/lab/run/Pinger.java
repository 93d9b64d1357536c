package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.workload.TopologySummary;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One more client that times a round trip to the echo route every 50 ms, from when each was due. */
public final class Pinger {
    /** Not exactly 50 ms, or every ping would meet the same moment of a publisher's 5 ms beat. */
    private static final double INTERVAL_MILLIS = 50.137;

    private static final int SIZE = 16;

    private final BooleanSupplier drained;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final EventLoop loop;
    private final Sender sender;
    private final Payloads payloads = new Payloads(0, SIZE, 0, SIZE);
    private final Schedule schedule;

    /** By the phase in which the pings fell due; the event loop alone changes it. */
    private final Map<Phase, Window> windows = new EnumMap<>(Phase.class);

    private int due;
    private int sent;
    private boolean routeMissing;
    private volatile boolean sealed;

    private static final class Window {
        final Histogram micros = new Histogram(3);
        final int first;
        int end = Integer.MAX_VALUE;

        Window(int first) {
            this.first = first;
        }
    }

    /** It is numbered after the topology's participants, and its topic after their topics. */
    Pinger(
            Site site,
            EventLoop loop,
            TopologySummary topology,
            TransportTraits transport,
            Distance distance,
            BooleanSupplier drained) {
        this.loop = loop;
        this.drained = drained;
        // An HTTP ping waits for the one before, so at a distance they would queue up.
        double intervalMillis = INTERVAL_MILLIS + 2 * (distance.roundTripMs() + distance.jitterMs());
        this.schedule = Schedule.steady(1000 / intervalMillis, 0, Duration.ofDays(7));
        Echoes echoes = new Echoes();
        NetworkLink link = distance.equals(Distance.NONE) ? null : new NetworkLink(distance, false);
        int number = (int) topology.participants() + 1;
        this.sender = new Clients(site, number, loop, new Traffic(), RecoveryListener.IGNORED, link)
                .echo(transport, site.topic(topology.topics()), echoes, echoes);
    }

    /** Pings until the run ends. A server with no echo route just gives no figures. */
    public CompletableFuture<Void> ping() {
        loop.execute(() -> sender.open().thenRun(() -> {
            schedule.startAt(System.nanoTime());
            tick();
        }));
        return ended.thenRunAsync(sender::close, loop);
    }

    private void tick() {
        if (drained.getAsBoolean() || routeMissing) {
            return;
        }
        due++;
        sendDue();
        loop.schedule(this::tick, schedule.dueAt(due) - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    private void sendDue() {
        for (; sent < due && sender.isReady(); sent++) {
            sender.send(payloads.make(0, sent), sent);
        }
        sender.flush();
    }

    void enter(Phase phase) {
        loop.execute(() -> {
            windows.values().forEach(window -> window.end = Math.min(window.end, due));
            windows.put(phase, new Window(due));
        });
    }

    void seal() {
        sealed = true;
    }

    /** Returns once its loop has run the tasks given to it so far. */
    void catchUp() {
        loop.submit(() -> {}).syncUninterruptibly();
    }

    void end() {
        ended.complete(null);
    }

    /** Only once it is sealed and its loop has caught up. */
    @Nullable
    Latency roundTrips(Phase phase) {
        Window window = windows.get(phase);
        return window == null
                ? null
                : Latency.of(
                        window.micros,
                        Math.max(0, Math.min(window.end, due) - window.first - window.micros.getTotalCount()));
    }

    private final class Echoes implements Inbox, Receipts, Payloads.Finder {
        @Override
        public int receive(byte[] bytes, int from, int to) {
            return sealed ? 0 : payloads.scan(bytes, from, to, this);
        }

        @Override
        public void found(int publisher, int sequence, boolean intact) {
            long micros = Math.max(0, System.nanoTime() - schedule.dueAt(sequence) + 500) / 1000;
            windows.values().stream()
                    .filter(window -> sequence >= window.first && sequence < window.end)
                    .forEach(window -> window.micros.recordValue(micros));
        }

        @Override
        public void refused(int ticket, String cause) {
            routeMissing |= ticket == 0;
        }

        @Override
        public void senderReady() {
            sendDue();
        }

        // A ping that fails in any other way shows as one that never came back.

        @Override
        public void gap(long missed) {}

        @Override
        public void broke(String cause) {}

        @Override
        public void acknowledged(int ticket) {}

        @Override
        public void unanswered(int ticket, String cause) {}

        @Override
        public void carried(int ticket) {}

        @Override
        public void senderBroke(String cause) {}
    }
}
