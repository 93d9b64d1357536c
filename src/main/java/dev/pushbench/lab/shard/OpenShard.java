package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.measure.Payloads;
import dev.pushbench.lab.measure.PublishOutcome;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.result.Distance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The users of a shard that no topology names, since a driver makes them as it goes. Any thread may use it. */
@API(status = INTERNAL)
public final class OpenShard {
    private static final int LONGEST_TOPIC = 1000;

    final Site site;
    final Payloads payloads;
    final TransportTraits transport;
    final Patience patience;

    /** Those that are on any topic. */
    final Set<OpenUser> present = ConcurrentHashMap.newKeySet();

    private final Distance distance;
    private final Loops loops;
    private final RunState state;
    private final Statistics statistics;
    private final Map<String, OpenTopic> topics = new ConcurrentHashMap<>();
    private final Map<Integer, OpenPublisher> publishers = new ConcurrentHashMap<>();
    private final List<OpenSubscriber> subscribers = new ArrayList<>();
    private final AtomicInteger users = new AtomicInteger();
    private final AtomicReference<@Nullable String> firstRefusal = new AtomicReference<>();
    private long mostClients;

    /**
     * How long a correct server may take.
     *
     * @param joining to start a subscription, once the client has connected
     * @param drain to take a message, or to deliver it to one that is leaving
     * @param pollWait the longest that a message waits for a poll
     * @param reconnects whether a client that is cut off comes back, and can tell that it has
     */
    public record Patience(Duration joining, Duration drain, Duration pollWait, boolean reconnects) {}

    /** The shard's topology must be empty. */
    public OpenShard(Shard shard, Payloads payloads, TransportTraits transport, Distance distance, Patience patience) {
        this.site = shard.site;
        this.loops = shard.loops;
        this.state = shard.state;
        this.statistics = shard.statistics;
        this.payloads = payloads;
        this.transport = transport;
        this.distance = distance;
        this.patience = patience;
    }

    /** One that begins by publishing is taken for a backend, which has a thread apart and is next to the server. */
    public OpenUser newUser(boolean backend) {
        return new OpenUser(
                this,
                new UserContext(
                        users.incrementAndGet(),
                        backend ? loops.backend() : loops.next(),
                        new Outages(statistics.recoveries),
                        state,
                        statistics));
    }

    Clients clients(UserContext user, UnaryOperator<String> session) {
        boolean near = distance.equals(Distance.NONE) || user.loop().equals(loops.backend());
        return new Clients(
                site,
                user.number(),
                user.loop(),
                statistics.traffic,
                user.outages(),
                near ? null : new NetworkLink(distance, false),
                session);
    }

    /** No ledger knows of an action that was refused, so it is noted here. */
    LabException refuse(String cause) {
        firstRefusal.compareAndSet(null, cause);
        return new LabException(cause);
    }

    /** Why the first action that could not be made was refused. */
    public Optional<String> firstRefusal() {
        return Optional.ofNullable(firstRefusal.get());
    }

    OpenTopic topic(String name) {
        if (name.isBlank() || name.length() > LONGEST_TOPIC || name.chars().anyMatch(Character::isISOControl)) {
            throw refuse("a topic's name must be 1 to 1,000 characters on one line");
        }
        return topics.computeIfAbsent(name, OpenTopic::new);
    }

    /** Gives the publisher its number in stamps. */
    synchronized int enrol(OpenPublisher publisher) {
        int id = publishers.size();
        if (id == Payloads.PROBE) {
            throw refuse("a simulation can have 262,143 publishers, and a user is a new one on each topic"
                    + " and after each leave");
        }
        publishers.put(id, publisher);
        return id;
    }

    @Nullable
    OpenPublisher publisher(int id) {
        return publishers.get(id);
    }

    synchronized void admit(OpenSubscriber subscriber, boolean usersFirst) {
        subscribers.add(subscriber);
        if (usersFirst) {
            statistics.connected.increment();
            statistics.clientsPresent.increment();
            mostClients = Math.max(mostClients, statistics.clientsPresent.sum());
        }
    }

    /** The most users that had a subscription at once. */
    public synchronized int mostClients() {
        return (int) mostClients;
    }

    /** Has those leave that are still there. */
    public CompletableFuture<Void> dismiss() {
        return CompletableFuture.allOf(present.stream().map(OpenUser::leave).toArray(CompletableFuture<?>[]::new));
    }

    /** Enters its users in the shard's audit. Only once the shard is sealed, and before that is settled. */
    public synchronized void settle() {
        subscribers.forEach(OpenSubscriber::tellPublishers);
        Map<OpenPublisher, PublishOutcome> outcomes = new HashMap<>();
        for (OpenPublisher publisher : publishers.values()) {
            PublishOutcome outcome = publisher.outcome();
            outcomes.put(publisher, outcome);
            statistics.messages.addPublishes(outcome.summary(publisher.timetable.count()));
        }
        for (OpenSubscriber subscriber : subscribers) {
            subscriber.settle(publisher -> requireNonNull(outcomes.get(publisher)));
            statistics.messages.subscribers.add(subscriber);
        }
    }
}
