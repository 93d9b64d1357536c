package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.PeerClient;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.client.network.NetworkLink;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.target.GatewayLauncher;
import dev.pushbench.lab.workload.ClientConditions;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.Topic;
import dev.pushbench.lab.workload.Topology;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives each participant of a slice its connections, its publisher and its ledgers. */
final class UserFactory {
    private final Topology slice;
    private final Site site;
    private final List<Shard.Part> parts;
    private final List<Site> sites;
    private final List<Stamps> stamps;
    private final RunState state;
    private final Statistics statistics;
    private final Map<Integer, LocalTopic> topics = new TreeMap<>();
    private final Map<Integer, Peer> peers = new LinkedHashMap<>();
    private @Nullable LocalFeed feed;

    /** The inboxes are by topic. */
    private record Peer(Participant participant, PeerClient client, Map<Integer, Inbox> inboxes, List<Integer> calls) {
        @Nullable
        Inbox inboxFor(Peer other) {
            Participant.Publication publication = other.participant.publication();
            return publication == null ? null : inboxes.get(publication.topic());
        }
    }

    UserFactory(Topology slice, Site site, List<Shard.Part> parts, RunState state, Statistics statistics) {
        this.slice = slice;
        this.site = site;
        this.parts = parts;
        this.sites = parts.stream().map(part -> site.with(part.options())).toList();
        List<Integer> publishers = slice.publisherNumbers();
        this.stamps = parts.stream()
                .map(part -> new Stamps(part.payloads().forPublishers(publishers.size()), publishers))
                .toList();
        this.state = state;
        this.statistics = statistics;
    }

    /** By their numbers. */
    Map<Integer, VirtualUser> create(Loops loops) {
        Map<Integer, VirtualUser> users = new HashMap<>();
        boolean turnsOver = slice.turnsOver();
        for (Group group : slice.groups()) {
            for (Participant participant : group.participants()) {
                EventLoop loop = group.role() == Group.Role.BACKEND ? loops.backend() : loops.next();
                VirtualUser user = new Parts(participant, loop, group.part()).user();
                if (group.role() == Group.Role.CLIENT) {
                    user.countAsClient();
                }
                if (turnsOver) {
                    user.awaitWhatItIsOwed(slice.load());
                }
                users.put(participant.number(), user);
            }
        }
        for (Peer caller : peers.values()) {
            for (int number : caller.calls) {
                Peer called = requireNonNull(peers.get(number));
                caller.client.meet(caller.inboxFor(called), called.client, called.inboxFor(caller));
            }
        }
        return users;
    }

    /** Those that the users use. */
    Collection<LocalTopic> topics() {
        return List.copyOf(topics.values());
    }

    /** Null if nobody listens to the server's own events. */
    @Nullable
    LocalFeed feed() {
        return feed;
    }

    private LocalTopic topic(int number) {
        return topics.computeIfAbsent(number, unused -> {
            Topic topic = slice.topic(number);
            return new LocalTopic(
                    topic,
                    slice.sharedTopics().contains(number),
                    site.topic(number),
                    slice.load(),
                    parts.get(topic.part()).leadIn(),
                    stamps.get(topic.part()));
        });
    }

    private Cohort cohort(LocalTopic topic, @Nullable Misbehaviour misbehaviour) {
        if (misbehaviour != null) {
            return statistics.misbehaving.computeIfAbsent(misbehaviour, unused -> new Cohort());
        }
        return topic.definition.answers() ? statistics.answers : statistics.messages;
    }

    /** The parts of one user. */
    private final class Parts {
        private final Participant participant;
        private final EventLoop loop;
        private final UserContext context;
        private final @Nullable NetworkLink link;
        private final Clients clients;
        private final @Nullable GroupLog group;
        private final @Nullable PlannedPublisher publisher;
        private final List<PlannedSubscriber> followed = new ArrayList<>(1);
        private final Map<Integer, Inbox> inboxes = new HashMap<>();

        Parts(Participant participant, EventLoop loop, int part) {
            ClientConditions conditions = participant.conditions();
            Participant.Publication publication = participant.publication();
            this.participant = participant;
            this.loop = loop;
            this.context =
                    new UserContext(participant.number(), loop, new Outages(statistics.recoveries), state, statistics);
            this.link = conditions.equals(ClientConditions.NONE)
                    ? null
                    : new NetworkLink(conditions.distance(), conditions.holdsBackReading());
            this.group = parts.get(part).reportedApart() && conditions.misbehaviour() == null
                    ? statistics.group(part, participant.transport().name())
                    : null;
            this.clients = new Clients(
                    sites.get(part), participant.number(), loop, statistics.traffic, context.outages(), link);
            this.publisher = publication == null
                    ? null
                    : new PlannedPublisher(topic(publication.topic()), publication.publisher(), context);
        }

        VirtualUser user() {
            if (participant.route() instanceof Route.Feed) {
                return listener(participant.subscriptions().get(0));
            }
            if (publisher != null) {
                publisher
                        .topic
                        .publishers[requireNonNull(participant.publication()).publisher()] = publisher;
                cohort(publisher.topic, null).publishers.add(publisher);
                if (group != null && !answers()) {
                    group.messages.publishers.add(publisher);
                }
            }
            if (participant.route() instanceof Route.Replies) {
                return prompter(requireNonNull(publisher));
            }
            participant.subscriptions().forEach(subscription -> subscribe(topic(subscription.topic())));
            return new VirtualUser(
                    participant,
                    context,
                    clients::loggedInNanos,
                    connections(),
                    answers() ? null : publisher,
                    List.copyOf(followed));
        }

        private VirtualUser listener(Participant.Subscription subscription) {
            if (feed == null) {
                feed = new LocalFeed(
                        site.events(),
                        site.topic(subscription.topic()),
                        site.secrets(),
                        slice.participants().count());
            }
            LocalFeed.Listener listener = feed.addListener(context);
            statistics.messages.subscribers.add(listener);
            Connection connection = clients.subscriber(
                    participant.transport(),
                    feed.topic,
                    listener,
                    subscription.pollInterval(),
                    subscription.pollPhase());
            return new VirtualUser(
                    participant, context, clients::loggedInNanos, List.of(connection), null, List.of(listener));
        }

        private VirtualUser prompter(PlannedPublisher prompts) {
            Prompter prompter = new Prompter(clients.replies(prompts.topic.name), prompts, context, statistics.streams);
            statistics.streams.add(prompter, prompts.schedule.count());
            statistics.messages.subscribers.add(prompter);
            return new VirtualUser(
                    participant,
                    context,
                    clients::loggedInNanos,
                    List.of(prompts.sendThrough(prompter)),
                    prompts,
                    List.of(prompter));
        }

        private boolean answers() {
            return publisher != null && publisher.topic.definition.answers();
        }

        private void subscribe(LocalTopic topic) {
            Cohort cohort = cohort(topic, participant.conditions().misbehaviour());
            PlannedSubscriber subscriber = new PlannedSubscriber(topic, cohort, answers() ? publisher : null, context);
            if (group != null) {
                group.add(subscriber);
            }
            boolean late = participant.presence().joinAt() != null;
            if (late) {
                subscriber.joinsLate();
            }
            if (participant.conditions().misbehaviour() == null) {
                subscriber.ledger.countInto(group == null ? statistics.runningFaults : group.runningFaults, late);
            }
            topic.subscribers.add(subscriber);
            cohort.subscribers.add(subscriber);
            followed.add(subscriber);
            inboxes.put(topic.number(), subscriber);
            List<ClientConditions.Fault> faults = participant.conditions().faults();
            if (!faults.isEmpty()) {
                FaultInjector injector =
                        new FaultInjector(subscriber, requireNonNull(link), loop, cohort.catchUp, state);
                state.loadStart.thenAcceptAsync(start -> injector.begin(faults, start, slice.load()), loop);
                cohort.injectors.add(injector);
                inboxes.put(topic.number(), injector);
            }
        }

        private List<Connection> connections() {
            if (participant.route() instanceof Route.Topics) {
                return oneForAllTopics().map(List::of).orElseGet(this::throughTopics);
            }
            if (participant.route() instanceof Route.Echo) {
                PlannedPublisher sender = requireNonNull(publisher);
                Inbox inbox = requireNonNull(inboxes.get(sender.topic.number()));
                return List.of(
                        sender.sendThrough(clients.echo(participant.transport(), sender.topic.name, inbox, sender)));
            }
            return List.of(peer());
        }

        private Optional<Connection> oneForAllTopics() {
            if (publisher != null
                    || followed.size() < 2
                    || !participant.conditions().faults().isEmpty()) {
                return Optional.empty();
            }
            return clients.subscriberOfSeveral(
                    participant.transport(),
                    followed.stream().map(subscriber -> subscriber.topic.name).toList(),
                    new SharedInbox(followed, state));
        }

        private List<Connection> throughTopics() {
            List<Connection> connections = new ArrayList<>(1);
            Sender twoWay = null;
            for (Participant.Subscription subscription : participant.subscriptions()) {
                LocalTopic topic = topic(subscription.topic());
                Inbox inbox = requireNonNull(inboxes.get(topic.number()));
                if (publisher != null && publisher.topic == topic) {
                    twoWay = clients.twoWay(participant.transport(), topic.name, inbox, publisher)
                            .orElse(null);
                    if (twoWay != null) {
                        continue;
                    }
                }
                connections.add(clients.subscriber(
                        participant.transport(),
                        topic.name,
                        inbox,
                        subscription.pollInterval(),
                        subscription.pollPhase()));
            }
            if (publisher != null) {
                connections.add(publisher.sendThrough(
                        twoWay != null
                                ? twoWay
                                : clients.publisher(participant.transport(), publisher.topic.name, publisher)));
            }
            return connections;
        }

        private PeerClient peer() {
            PeerClient client =
                    clients.peer(participant.transport(), site.topic(participant.number()) + "-mail", publisher);
            if (publisher != null) {
                publisher.sendThrough(client);
            }
            if (participant.route() instanceof Route.Direct direct) {
                peers.put(participant.number(), new Peer(participant, client, inboxes, direct.calls()));
            } else if (participant.route() instanceof Route.Gateway gateway && publisher != null) {
                client.bundle(gateway.copies());
                client.join(GatewayLauncher.MAILBOX, publisher.topic.name, null);
            } else {
                inboxes.forEach((topic, inbox) -> client.join(GatewayLauncher.MAILBOX, topic(topic).name, inbox));
            }
            return client;
        }
    }
}
