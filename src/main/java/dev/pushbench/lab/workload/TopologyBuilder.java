package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Share;
import dev.pushbench.lab.plan.Spacing;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Collects what a scenario declares. It does the numbering, and adds what the run's settings say for every scenario. */
@API(status = INTERNAL)
public final class TopologyBuilder {
    private final RunSpec run;
    private final List<Part> parts = new ArrayList<>();
    private final List<Topic> topics = new ArrayList<>();

    /** By topic, its paces where clients take each other's places. */
    private final Map<Integer, List<Pace>> pacesInTurn = new HashMap<>();

    private final List<GroupBuilder> groups = new ArrayList<>();
    private int publishers;

    /** One group of the run's mix, or else the whole run. */
    private static final class Part {
        final int index;
        final String name;
        final RunSpec spec;
        final TransportTraits transport;
        final Duration pollInterval;
        final long seed;
        final SplittableRandom pollPhases;
        final SplittableRandom chance;

        Part(int index, GroupSpec group) {
            Settings settings = group.spec().settings();
            this.index = index;
            this.name = group.name();
            this.spec = group.spec();
            this.transport = spec.transportTraits();
            this.pollInterval =
                    settings.has(Setting.POLL_INTERVAL) ? settings.time(Setting.POLL_INTERVAL) : Duration.ZERO;
            this.seed = ((long) index << 48) + ((long) settings.count(Setting.SEED) << 16) + spec.repeat();
            this.pollPhases = new SplittableRandom(seed);
            this.chance = new SplittableRandom(seed).split();
        }
    }

    TopologyBuilder(RunSpec run) {
        this.run = run;
    }

    /** What is declared from now on belongs to this group. */
    void begin(GroupSpec group) {
        parts.add(new Part(parts.size(), group));
    }

    private Part current() {
        return parts.get(parts.size() - 1);
    }

    /** It follows from the run's seed and repeat. */
    public RandomGenerator random() {
        return current().chance;
    }

    /** The run's rate and {@code arrivals}, starting so far (0 to 1) into the first interval. */
    public Pace steady(double phase) {
        Settings settings = current().spec.settings();
        Long seed = Spacing.of(settings) == Spacing.POISSON ? random().nextLong() : null;
        return new Pace(settings.number(Setting.RATE), phase, Spacing.burst(settings), seed, Duration.ZERO, null);
    }

    /** A topic with a publisher for each pace. */
    public Topic topic(List<Pace> paces) {
        return add(paces, false);
    }

    /** A topic whose publisher answers each message of another, which has one publisher and to which it subscribes. */
    public Topic answersTo(Topic questions) {
        return add(questions.paces(), true);
    }

    private Topic add(List<Pace> paces, boolean answers) {
        Topic topic = new Topic(topics.size(), publishers, List.copyOf(paces), answers, current().index);
        topics.add(topic);
        publishers += paces.size();
        return topic;
    }

    /** A group that arrives as the run's settings say. */
    public GroupBuilder group(String name, Group.Role role) {
        return group(name, role, new Group.Arrivals(run.waves(), run.arrivalTime()));
    }

    public GroupBuilder group(String name, Group.Role role, Group.Arrivals arrivals) {
        GroupBuilder group = new GroupBuilder(
                current(), current().name.isEmpty() ? name : current().name + ": " + name, role, arrivals);
        groups.add(group);
        return group;
    }

    Topology build() {
        for (Part part : parts) {
            List<GroupBuilder> own =
                    groups.stream().filter(group -> group.part == part).toList();
            List<GroupBuilder> clients = own.stream()
                    .filter(group -> group.role == Group.Role.CLIENT)
                    .toList();
            drawConditions(part, own);
            if (part.spec.settings().has(Setting.TRANSPORT_MIX)) {
                dealTransports(part, clients);
            }
            if (part.spec.settings().has(Setting.STAY)) {
                clients.forEach(this::addNewcomers);
            }
        }
        List<Topic> all = numberedAnew();
        int count = 0;
        int[] publisherNumbers = new int[publishers];
        for (GroupBuilder group : groups.stream()
                .sorted(Comparator.comparing(each -> each.role != Group.Role.CLIENT))
                .toList()) {
            for (ParticipantBuilder member : group.members) {
                member.number = ++count;
                Participant.Publication publication = member.publication;
                if (publication != null) {
                    publisherNumbers[all.get(publication.topic()).firstPublisher() + publication.publisher()] = count;
                }
            }
        }
        return new Topology(
                run.loadTime(),
                run.scenarioTraits().arrivesUnderLoad(),
                all,
                IntStream.of(publisherNumbers).boxed().toList(),
                groups.stream().map(GroupBuilder::build).toList());
    }

    private static void drawConditions(Part part, List<GroupBuilder> own) {
        ConditionsDraw draw = new ConditionsDraw(part.spec, part.seed);
        int client = 0;
        for (GroupBuilder group : own) {
            for (ParticipantBuilder member : group.members) {
                member.conditions = switch (group.role) {
                    case CLIENT -> draw.next(client++);
                    case COUNTERPART -> draw.spared;
                    case BACKEND -> ClientConditions.NONE;
                };
            }
        }
    }

    /** The counts are exact, and who gets which is drawn, so that a room has members of each kind. */
    private static void dealTransports(Part part, List<GroupBuilder> clients) {
        List<ParticipantBuilder> members = clients.stream()
                .flatMap(group -> group.members.stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(members, new Random(part.chance.nextLong()));
        List<Share> shares = part.spec.settings().shares(Setting.TRANSPORT_MIX);
        int[] counts = Share.apportion(members.size(), shares);
        Iterator<ParticipantBuilder> next = members.iterator();
        for (int index = 0; index < counts.length; index++) {
            TransportTraits transport =
                    TransportRegistry.named(shares.get(index).value());
            IntStream.range(0, counts[index]).forEach(unused -> next.next().over(transport));
        }
    }

    /**
     * Has others take each client's place in turn. Each of them is a publisher of its own, since no server owes an order
     * between two connections.
     */
    private void addNewcomers(GroupBuilder first) {
        Turnover turnover = new Turnover(first.part.spec, first.part.chance);
        // They wait for their time to join, so no driver needs to space them.
        GroupBuilder newcomers =
                new GroupBuilder(first.part, first.name + " who join later", first.role, Group.Arrivals.AT_ONCE);
        for (ParticipantBuilder member : first.members) {
            if (!member.presence.equals(Participant.Presence.THROUGHOUT)) {
                throw new LabException("the scenario " + first.part.spec.scenarioName()
                        + " says itself when its clients come and go, so leave out stay");
            }
            Participant.Publication place = member.publication;
            for (Participant.Presence turn : turnover.turns(member.transport)) {
                ParticipantBuilder holder = turn.joinAt() == null ? member : newcomers.addLike(member);
                holder.presence = turn;
                if (place != null) {
                    holder.publication = publishIn(turnover, turn, place);
                }
            }
        }
        if (!newcomers.members.isEmpty()) {
            groups.add(newcomers);
        }
    }

    private Participant.Publication publishIn(
            Turnover turnover, Participant.Presence turn, Participant.Publication place) {
        List<Pace> declared = topics.get(place.topic()).paces();
        List<Pace> paces = pacesInTurn.computeIfAbsent(place.topic(), unused -> new ArrayList<>(declared));
        Pace pace = turnover.within(turn, declared.get(place.publisher()));
        if (turn.joinAt() == null) {
            paces.set(place.publisher(), pace);
            return place;
        }
        paces.add(pace);
        return new Participant.Publication(place.topic(), paces.size() - 1);
    }

    /** The topics with the publishers that join later. */
    private List<Topic> numberedAnew() {
        List<Topic> all = new ArrayList<>();
        publishers = 0;
        for (Topic topic : topics) {
            List<Pace> paces = List.copyOf(pacesInTurn.getOrDefault(topic.number(), topic.paces()));
            all.add(new Topic(topic.number(), publishers, paces, topic.answers(), topic.part()));
            publishers += paces.size();
        }
        return List.copyOf(all);
    }

    public final class GroupBuilder {
        private final Part part;
        private final String name;
        private final Group.Role role;
        private final Group.Arrivals arrivals;
        private final List<ParticipantBuilder> members = new ArrayList<>();

        private GroupBuilder(Part part, String name, Group.Role role, Group.Arrivals arrivals) {
            this.part = part;
            this.name = name;
            this.role = role;
            this.arrivals = arrivals;
        }

        /** Adds one who is there throughout, and uses the server's topics on the run's transport. */
        public ParticipantBuilder add() {
            ParticipantBuilder member = new ParticipantBuilder(part);
            members.add(member);
            return member;
        }

        private ParticipantBuilder addLike(ParticipantBuilder other) {
            ParticipantBuilder member = add().over(other.transport);
            member.route = other.route;
            member.conditions = other.conditions;
            other.subscriptions.forEach(subscription -> member.subscribes(topics.get(subscription.topic())));
            return member;
        }

        private Group build() {
            return new Group(
                    name,
                    role,
                    arrivals,
                    members.stream().map(ParticipantBuilder::build).toList(),
                    part.index);
        }
    }

    public final class ParticipantBuilder {
        private final List<Participant.Subscription> subscriptions = new ArrayList<>();
        private final Part part;
        private TransportTraits transport;
        private Supplier<Route> route = () -> Route.TOPICS;
        private Participant.@Nullable Publication publication;
        private Participant.Presence presence = Participant.Presence.THROUGHOUT;
        private ClientConditions conditions = ClientConditions.NONE;
        private int number;

        private ParticipantBuilder(Part part) {
            this.part = part;
            this.transport = part.transport;
        }

        /** As that publisher of the topic, counted from 0. */
        public ParticipantBuilder publishes(Topic topic, int publisher) {
            publication = new Participant.Publication(topic.number(), publisher);
            return this;
        }

        public ParticipantBuilder subscribes(Topic topic) {
            subscriptions.add(
                    new Participant.Subscription(topic.number(), part.pollInterval, part.pollPhases.nextDouble()));
            return this;
        }

        public ParticipantBuilder over(TransportTraits other) {
            transport = other;
            return this;
        }

        public ParticipantBuilder by(Route other) {
            route = () -> other;
            return this;
        }

        /** It has data channels to these peers, and to those that call it. */
        public ParticipantBuilder calls(List<ParticipantBuilder> peers) {
            List<ParticipantBuilder> called = List.copyOf(peers);
            route = () ->
                    new Route.Direct(called.stream().map(peer -> peer.number).toList());
            return this;
        }

        public ParticipantBuilder present(Participant.Presence when) {
            presence = when;
            return this;
        }

        private Participant build() {
            if (publication != null && !presence.takesTurns()) {
                Pace pace = topics.get(publication.topic()).paces().get(publication.publisher());
                if (!pace.equals(Pace.ON_ARRIVAL) && !presence.equals(Participant.Presence.THROUGHOUT)) {
                    throw new LabException(
                            "the scenario " + part.spec.scenarioName()
                                    + " has a steady publisher that joins late or leaves early, and so could not keep its pace");
                }
            }
            return new Participant(
                    number, transport, route.get(), publication, List.copyOf(subscriptions), presence, conditions);
        }
    }
}
