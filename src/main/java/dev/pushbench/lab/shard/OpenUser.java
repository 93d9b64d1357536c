package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.measure.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A user that decides as it goes what to subscribe to and what to publish. Any thread may call its steps, one after
 * another. A step that fails has been counted, and says why with no secret in it.
 */
@API(status = INTERNAL)
public final class OpenUser {
    private static final long CHECK_MILLIS = 10;

    private final OpenShard shard;
    private final UserContext context;
    private final Map<String, Seat> seats = new HashMap<>(2);
    private final Map<String, String> values = new HashMap<>(0);
    private Credentials credentials = new Credentials(name -> null, List.of());
    private @Nullable Clients clients;
    private int subscriptions;

    /**
     * What the user has from its steps outside the lab.
     *
     * @param session gives the value of a {@code ${session.NAME}}, or null if there is none
     */
    public record Credentials(Function<String, @Nullable String> session, List<Cookies.Given> cookies) {}

    /** All that it has on one topic. */
    private final class Seat {
        final OpenTopic topic;
        final OpenPublisher publisher;
        final List<Connection> connections = new ArrayList<>(1);

        @Nullable
        OpenSubscriber subscriber;

        boolean canSend;

        Seat(String name) {
            topic = shard.topic(name);
            publisher = new OpenPublisher(shard, topic, context);
        }
    }

    OpenUser(OpenShard shard, UserContext context) {
        this.shard = shard;
        this.context = context;
    }

    /** Gives the time that it took to connect. */
    public CompletableFuture<Duration> subscribe(String topic, Credentials now) {
        return onLoop(() -> {
            Seat seat = seat(topic, now);
            if (seat.subscriber != null) {
                throw shard.refuse("this user has subscribed to that topic already; leave it first");
            }
            OpenSubscriber subscriber = new OpenSubscriber(shard, seat.topic, context);
            boolean couldSend = seat.canSend;
            return open(seat, made -> connectionOf(made, seat, subscriber)).whenComplete((time, failure) -> {
                if (failure == null) {
                    subscriber.connected();
                    seat.subscriber = subscriber;
                    shard.admit(subscriber, subscriptions++ == 0);
                } else {
                    subscriber.close();
                    seat.canSend = couldSend;
                }
            });
        });
    }

    private Connection connectionOf(Clients made, Seat seat, OpenSubscriber subscriber) {
        Optional<Sender> twoWay = seat.canSend
                ? Optional.empty()
                : made.twoWay(shard.transport, seat.topic.name, subscriber, seat.publisher);
        return twoWay.isPresent()
                ? sendThrough(seat, twoWay.get())
                : made.subscriber(
                        shard.transport,
                        seat.topic.name,
                        subscriber,
                        shard.patience.pollWait(),
                        ThreadLocalRandom.current().nextDouble());
    }

    private static Sender sendThrough(Seat seat, Sender sender) {
        seat.publisher.sendThrough(sender);
        seat.canSend = true;
        return sender;
    }

    /** Follows the schedule from when it is connected, for the span. Gives the longest wait for a receipt. */
    public CompletableFuture<Duration> publish(String topic, Schedule schedule, Duration span, Credentials now) {
        return onLoop(() -> {
            Seat seat = seat(topic, now);
            if (seat.canSend) {
                return seat.publisher.follow(schedule, span);
            }
            return open(seat, made -> sendThrough(seat, made.publisher(shard.transport, topic, seat.publisher)))
                    .whenComplete((time, failure) -> seat.canSend = failure == null)
                    .thenCompose(time -> seat.publisher.follow(schedule, span));
        });
    }

    private Seat seat(String topic, Credentials now) {
        Seat seat = seats.get(topic);
        if (seat == null) {
            seat = new Seat(topic);
            seats.put(topic, seat);
        }
        shard.present.add(this);
        if (clients == null) {
            clients = shard.clients(context, this::sessionValue);
            now.cookies.forEach(clients::addCookie);
        } else {
            // One that it had before may since have been replaced on the lab's own connections.
            now.cookies.stream()
                    .filter(cookie -> !credentials.cookies.contains(cookie))
                    .forEach(clients::addCookie);
        }
        credentials = now;
        values.clear();
        return seat;
    }

    private String sessionValue(String name) {
        return values.computeIfAbsent(name, unused -> {
            String value = credentials.session.apply(name);
            if (value == null) {
                throw new LabException("${session." + name + "} has no value in this user's session");
            }
            if (value.chars().anyMatch(Character::isISOControl)) {
                throw new LabException("${session." + name + "} holds a line break or another control character");
            }
            shard.site.secrets().addSaved(value);
            return value;
        });
    }

    private CompletableFuture<Duration> open(Seat seat, Function<Clients, Connection> factory) {
        Clients made = requireNonNull(clients);
        long begun = System.nanoTime();
        CompletableFuture<Connection> created =
                CompletableFuture.completedFuture(made).thenApply(factory);
        return ConnectTimer.time(
                        created.thenCompose(Connection::open),
                        begun,
                        made::loggedInNanos,
                        context.loop(),
                        context.statistics(),
                        () -> {})
                .whenComplete((time, failure) ->
                        created.thenAccept(failure == null ? seat.connections::add : Connection::close));
    }

    /** Waits for what it is owed on the topic, and closes its connections to that. */
    public CompletableFuture<Void> leave(String topic) {
        return onLoop(() -> {
            Seat seat = seats.remove(topic);
            if (seat == null) {
                throw new LabException("this user is not on that topic");
            }
            return vacate(List.of(seat));
        });
    }

    /** Leaves all its topics. */
    public CompletableFuture<Void> leave() {
        return onLoop(() -> {
            List<Seat> all = List.copyOf(seats.values());
            seats.clear();
            return vacate(all);
        });
    }

    private CompletableFuture<Void> vacate(List<Seat> left) {
        for (Seat seat : left) {
            Optional.ofNullable(seat.subscriber).ifPresent(OpenSubscriber::beginToLeave);
        }
        CompletableFuture<Void> gone = new CompletableFuture<>();
        Duration most = shard.patience.drain().plus(shard.patience.pollWait());
        closeWhenDone(left, most.toMillis() / CHECK_MILLIS, gone);
        return gone;
    }

    /** It counts checks and not time, so that a pause of the generator does not use up the server's time. */
    private void closeWhenDone(List<Seat> left, long checks, CompletableFuture<Void> gone) {
        if (checks > 0 && !mayClose(left)) {
            context.loop().schedule(() -> closeWhenDone(left, checks - 1, gone), CHECK_MILLIS, TimeUnit.MILLISECONDS);
            return;
        }
        for (Seat seat : left) {
            if (seat.subscriber != null) {
                seat.subscriber.close();
                if (--subscriptions == 0) {
                    context.statistics().clientsPresent.decrement();
                }
            }
            seat.connections.forEach(Connection::close);
            seat.publisher.disconnect();
        }
        if (seats.isEmpty()) {
            clients = null;
            shard.present.remove(this);
        }
        gone.complete(null);
    }

    /** One that went in the middle of a reconnect would count as never having come back. */
    private boolean mayClose(List<Seat> left) {
        return !(shard.patience.reconnects() && context.outages().isAway())
                && left.stream()
                        .allMatch(seat ->
                                seat.publisher.mayClose() && (seat.subscriber == null || seat.subscriber.mayClose()));
    }

    private <T> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> step) {
        return CompletableFuture.supplyAsync(step, context.loop()).thenCompose(result -> result);
    }
}
