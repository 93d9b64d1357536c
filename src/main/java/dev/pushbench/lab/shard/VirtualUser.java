package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.Route;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One participant in action, with a step for each thing it does. Any thread may call the steps. */
@API(status = INTERNAL)
public final class VirtualUser {
    private static final long CHECK_NANOS = 50_000_000;

    /** How long a client that is leaving waits for a message that a later one has passed. */
    private static final long OVERTAKEN_NANOS = 3_000_000_000L;

    private final Participant participant;
    private final EventLoop loop;
    private final Supplier<OptionalLong> loggedInNanos;
    private final List<Connection> connections;
    private final @Nullable PlannedPublisher publisher;
    private final List<Receiver> receivers;
    private final RunState state;
    private final Statistics statistics;
    private final Outages outages;
    private @Nullable Duration awaitedLoad;
    private boolean isClient;
    private volatile boolean connected;
    private volatile long arrivedNanos;
    private volatile long connectedNanos;
    private OptionalLong leftNanos = OptionalLong.empty();

    /** The publisher is one that follows a schedule. The time to connect runs from the end of any login. */
    VirtualUser(
            Participant participant,
            UserContext context,
            Supplier<OptionalLong> loggedInNanos,
            List<Connection> connections,
            @Nullable PlannedPublisher publisher,
            List<Receiver> receivers) {
        this.participant = participant;
        this.loop = context.loop();
        this.loggedInNanos = loggedInNanos;
        this.connections = connections;
        this.publisher = publisher;
        this.receivers = receivers;
        this.outages = context.outages();
        this.state = context.state();
        this.statistics = context.statistics();
    }

    /** Before its first step. */
    void countAsClient() {
        isClient = true;
    }

    /** Where clients come and go, nobody can say how many deliveries a run has, so each user says when it has its own. */
    void awaitWhatItIsOwed(Duration load) {
        awaitedLoad = load;
        statistics.stillOwed.increment();
    }

    /** Opens its connections, though not before it is to join, and fails if any does not open. */
    public CompletableFuture<Void> connect() {
        Duration joinAt = participant.presence().joinAt();
        CompletableFuture<Void> cue = joinAt == null
                ? CompletableFuture.completedFuture(null)
                : state.loadStart.thenCompose(start -> at(start + joinAt.toNanos()));
        return cue.thenCompose(go -> timedOpen());
    }

    private CompletableFuture<Void> at(long nanoTime) {
        long wait = nanoTime - System.nanoTime();
        CompletableFuture<Void> due = new CompletableFuture<>();
        if (wait <= 0) {
            due.complete(null);
        } else {
            loop.schedule(() -> due.complete(null), wait, TimeUnit.NANOSECONDS);
        }
        return due;
    }

    private CompletableFuture<Void> timedOpen() {
        arrivedNanos = System.nanoTime();
        CompletableFuture<Void> open =
                CompletableFuture.supplyAsync(this::openAll, loop).thenCompose(all -> all);
        return ConnectTimer.time(open, arrivedNanos, loggedInNanos, loop, statistics, () -> {
                    connectedNanos = System.nanoTime();
                    connected = true;
                    statistics.connected.increment();
                    statistics.clientsPresent.add(isClient ? 1 : 0);
                })
                .thenApply(time -> null);
    }

    private CompletableFuture<Void> openAll() {
        if (state.ended.isDone()) {
            throw new LabException("the run had already ended");
        }
        receivers.forEach(receiver -> receiver.joining(arrivedNanos));
        return CompletableFuture.allOf(
                connections.stream().map(Connection::open).toArray(CompletableFuture<?>[]::new));
    }

    /** Publishes on schedule from the start of the load, or from its own arrival if it came under load. */
    public CompletableFuture<Void> publish() {
        PlannedPublisher scheduled = publisher;
        if (scheduled == null || !connected) {
            return CompletableFuture.completedFuture(null);
        }
        return state.loadStart
                .thenCompose(start -> participant.presence().joinAt() == null
                        ? scheduled.followSchedule(start, start)
                        : scheduled.followSchedule(
                                participant.presence().takesTurns() ? start : arrivedNanos, connectedNanos))
                .exceptionally(runGivenUp -> null);
    }

    /** Leaves when its stay is over, if it has one. Completes when the run ends. */
    public CompletableFuture<Void> stay() {
        Duration stay = participant.presence().stay();
        Duration load = awaitedLoad;
        if (load != null) {
            state.loadStart.thenAccept(start ->
                    at(endOfTurn(start).orElse(start + load.toNanos())).thenRunAsync(() -> awaitOwed(start), loop));
        }
        if (stay != null && !participant.presence().takesTurns()) {
            state.loadStart.thenAccept(start -> loop.schedule(
                    this::leaveEarly, Math.max(0, start - System.nanoTime()) + stay.toNanos(), TimeUnit.NANOSECONDS));
        }
        return state.ended.copy();
    }

    /** Empty unless another takes its place. */
    private OptionalLong endOfTurn(long startNanos) {
        Participant.Presence presence = participant.presence();
        Duration stay = presence.stay();
        return presence.takesTurns() && stay != null
                ? OptionalLong.of(startNanos
                        + requireNonNullElse(presence.joinAt(), Duration.ZERO)
                                .plus(stay)
                                .toNanos())
                : OptionalLong.empty();
    }

    private OptionalLong owedFrom() {
        Participant.Presence presence = participant.presence();
        return presence.joinAt() == null
                ? OptionalLong.empty()
                : OptionalLong.of(connectedNanos + presence.inFlight().toNanos());
    }

    /** One whose turn is over leaves only when it has what it is owed, so that a late message is not taken for a lost one. */
    private void awaitOwed(long startNanos) {
        if (state.drained) {
            return;
        }
        OptionalLong end = endOfTurn(startNanos);
        Receiver.Lack lack = receivers.stream()
                .map(receiver -> connected ? receiver.lack(owedFrom(), end) : Receiver.Lack.NOTHING)
                .max(Comparator.naturalOrder())
                .orElse(Receiver.Lack.NOTHING);
        if (end.isPresent() ? !mayLeave(lack, end.getAsLong()) : lack != Receiver.Lack.NOTHING) {
            loop.schedule(() -> awaitOwed(startNanos), CHECK_NANOS, TimeUnit.NANOSECONDS);
            return;
        }
        statistics.stillOwed.decrement();
        if (end.isPresent()) {
            leaveEarly();
        }
    }

    private boolean mayLeave(Receiver.Lack lack, long endNanos) {
        Participant.Presence presence = participant.presence();
        long now = System.nanoTime();
        if (now - endNanos >= requireNonNull(presence.linger()).toNanos()) {
            return true;
        }
        // A close can overtake what it has just sent, and one in the middle of a reconnect would read as a break for
        // good.
        boolean sending = connected
                && publisher != null
                && publisher.schedule.count() > 0
                && (!publisher.hasFinished() || now - owedFrom().orElse(now) < 0);
        return !sending
                && !outages.isNear(now)
                && (lack == Receiver.Lack.NOTHING
                        || (lack == Receiver.Lack.OVERTAKEN && now - endNanos >= OVERTAKEN_NANOS));
    }

    private void leaveEarly() {
        statistics.clientsPresent.add(isClient && connected ? -1 : 0);
        if (!state.drained) {
            leftNanos = OptionalLong.of(System.nanoTime());
        }
        connections.forEach(Connection::close);
    }

    public CompletableFuture<Void> leave() {
        return CompletableFuture.runAsync(() -> connections.forEach(Connection::close), loop);
    }

    /** What it got; empty unless it connected and the run came to its audit. */
    public Optional<Delivery> delivery() {
        return connected && state.settled ? Optional.of(Receiver.delivery(receivers)) : Optional.empty();
    }

    /** An echo is owed whenever its sender came. Only once the shard is sealed. */
    void limitToPresence() {
        Participant.Presence presence = participant.presence();
        if (presence.equals(Participant.Presence.THROUGHOUT) || participant.route() instanceof Route.Echo) {
            return;
        }
        long inFlight = presence.inFlight().toNanos();
        OptionalLong from = owedFrom();
        OptionalLong to = presence.takesTurns()
                ? endOfTurn(state.loadStart.join())
                : leftNanos.stream().map(left -> left - inFlight).findAny();
        OptionalLong now = OptionalLong.of(System.nanoTime());
        // One that never got in is owed nothing, and counts among the failed connections.
        receivers.forEach(receiver -> receiver.oweOnly(connected ? from : now, connected ? to : now));
    }
}
