package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.plan.Scenario;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One client of a run, with a step for each thing it does. Any thread may call the steps. */
public final class Member {
    private static final long CONNECT_TIMEOUT_SECONDS = 30;

    private final Stage stage;
    private final EventLoop loop;
    private final List<Connection> connections;
    private final @Nullable Publisher publisher;
    private final List<Subscriber> subscribers = new ArrayList<>(1);
    private volatile boolean connected;
    private volatile long arrivedNanos;
    private volatile long connectedNanos;

    /** The publisher is one that follows a schedule. */
    Member(
            Stage stage,
            EventLoop loop,
            List<Connection> connections,
            @Nullable Publisher publisher,
            @Nullable Subscriber subscriber) {
        this.stage = stage;
        this.loop = loop;
        this.connections = connections;
        this.publisher = publisher;
        if (subscriber != null) {
            subscribers.add(subscriber);
        }
    }

    /** A peer, which has a ledger for each other peer that it hears. */
    static Member hearing(
            List<Subscriber> subscribers,
            Stage stage,
            EventLoop loop,
            List<Connection> connections,
            Publisher publisher) {
        Member member = new Member(stage, loop, connections, publisher, null);
        member.subscribers.addAll(subscribers);
        return member;
    }

    private boolean arrivesUnderLoad() {
        return stage.spec.scenario() == Scenario.CONNECTIONS;
    }

    /** Opens the client's connections, and fails if any does not open. */
    public CompletableFuture<Void> connect() {
        CompletableFuture<?> cue = arrivesUnderLoad() ? stage.loadStart : CompletableFuture.completedFuture(null);
        return cue.thenCompose(go -> timedOpen());
    }

    private CompletableFuture<Void> timedOpen() {
        arrivedNanos = System.nanoTime();
        CompletableFuture<Void> open =
                CompletableFuture.supplyAsync(this::openAll, loop).thenCompose(all -> all);
        return open.orTimeout(CONNECT_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .handleAsync(
                        (done, failure) -> {
                            if (failure != null) {
                                String cause = failure instanceof TimeoutException
                                        ? "no answer within 30 s"
                                        : LabException.describe(failure);
                                stage.connectFailures.add(cause);
                                throw new LabException(cause, failure);
                            }
                            connectedNanos = System.nanoTime();
                            stage.connectTime.writer(loop).record(connectedNanos - arrivedNanos);
                            connected = true;
                            stage.connected.increment();
                            return null;
                        },
                        loop);
    }

    private CompletableFuture<Void> openAll() {
        if (stage.audited.isDone()) {
            throw new LabException("the run had already ended");
        }
        return CompletableFuture.allOf(
                connections.stream().map(Connection::open).toArray(CompletableFuture<?>[]::new));
    }

    /** Publishes on schedule from the start of the load, or from its own arrival if it came under load. */
    public CompletableFuture<Void> publish() {
        if (publisher == null || !connected) {
            return CompletableFuture.completedFuture(null);
        }
        Publisher scheduled = publisher;
        return stage.loadStart
                .thenCompose(start -> arrivesUnderLoad()
                        ? scheduled.followSchedule(arrivedNanos, connectedNanos)
                        : scheduled.followSchedule(start, start))
                .exceptionally(runGivenUp -> null);
    }

    /** Stays connected for the run's hold time and then leaves, or else stays until the audit. */
    public CompletableFuture<Void> stay() {
        if (stage.spec.settings().has(Setting.HOLD)) {
            loop.schedule(this::leave, stage.spec.settings().time(Setting.HOLD).toNanos(), TimeUnit.NANOSECONDS);
        }
        return stage.audited.copy();
    }

    /** Fails unless this client got every message, once, in order and intact. Only after {@link #stay}. */
    public CompletableFuture<Void> checkCompleteness() {
        List<String> faults = !connected || !stage.sealed
                ? List.of("it was not audited")
                : Objective.FLAWLESS
                        .over(stage.spec.settings().channel())
                        .faults(subscribers.stream().map(Subscriber::delivery).reduce(Delivery.NONE, Delivery::plus));
        return faults.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.failedFuture(new LabException(String.join(", ", faults)));
    }

    public CompletableFuture<Void> leave() {
        return CompletableFuture.runAsync(() -> connections.forEach(Connection::close), loop);
    }
}
