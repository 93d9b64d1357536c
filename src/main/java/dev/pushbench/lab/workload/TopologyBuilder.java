package dev.pushbench.lab.workload;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Spacing;
import dev.pushbench.lab.plan.TransportTraits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a scenario declares. It does the numbering, and adds what the run's settings say for every scenario.
 *
 * <p>A scenario is declared twice. The first time gives the {@link Layout}, and the second keeps only one slice, so that no
 * process holds millions of participants. Every draw is made for everyone, so the slices add up to the same run.
 */
@API(status = INTERNAL)
public final class TopologyBuilder {
    private final RunSpec run;
    private final Slice slice;

    /** Null the first time. */
    private final @Nullable Layout layout;

    private final int[] publisherNumbers;
    private final List<Part> parts = new ArrayList<>();
    private final SortedMap<Integer, Topic> keptTopics = new TreeMap<>();
    private final BitSet usedHere = new BitSet();
    private final BitSet usedElsewhere = new BitSet();

    /** By topic, its paces where clients take each other's places. */
    private final SortedMap<Integer, List<Pace>> pacesInTurn = new TreeMap<>();

    private final List<GroupBuilder> groups = new ArrayList<>();

    /** Of the topic that was last published to: its publishers, those of them still to come, and where the last one is. */
    private int roomSize;

    private int emptySeats;
    private boolean roomIsHere;
    private int topics;
    private int publishers;

    /** One group of the run's mix, or else the whole run. */
    private static final class Part {
        final int index;
        final String name;
        final RunSpec spec;
        final TransportTraits transport;
        final Duration pollInterval;
        final boolean poisson;
        final int burst;
        final long seed;
        final SplittableRandom pollPhases;
        final SplittableRandom chance;

        /** Newcomers take after the clients of every slice, so then all of those are kept. */
        final boolean turnsOver;

        Part(int index, GroupSpec group) {
            Settings settings = group.spec().settings();
            this.index = index;
            this.name = group.name();
            this.spec = group.spec();
            this.transport = spec.transportTraits();
            this.pollInterval =
                    settings.has(Setting.POLL_INTERVAL) ? settings.time(Setting.POLL_INTERVAL) : Duration.ZERO;
            this.poisson = Spacing.of(settings) == Spacing.POISSON;
            this.burst = Spacing.burst(settings);
            this.seed = ((long) index << 48) + ((long) settings.count(Setting.SEED) << 16) + spec.repeat();
            this.pollPhases = new SplittableRandom(seed);
            this.chance = new SplittableRandom(seed).split();
            this.turnsOver = settings.has(Setting.STAY);
        }
    }

    /** For the first time. */
    TopologyBuilder(RunSpec run) {
        this(run, Slice.WHOLE, null);
    }

    TopologyBuilder(RunSpec run, Slice slice, @Nullable Layout layout) {
        this.run = run;
        this.slice = slice;
        this.layout = layout;
        this.publisherNumbers = new int[layout == null ? 0 : layout.publishers()];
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
        Part part = current();
        Long seed = part.poisson ? random().nextLong() : null;
        return new Pace(part.spec.settings().number(Setting.RATE), phase, part.burst, seed, Duration.ZERO, null);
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
        int first = publishers + (layout == null ? 0 : layout.newcomersBefore(topics));
        Topic topic = new Topic(topics++, first, List.copyOf(paces), answers, current().index);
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

    /** Ends the first time. */
    Layout layout() {
        addSettings();
        List<Integer> sizes = groups.stream().map(group -> group.size).toList();
        SortedMap<Integer, Integer> newcomers = new TreeMap<>();
        pacesInTurn.forEach((topic, paces) ->
                newcomers.put(topic, paces.size() - keptTopic(topic).paces().size()));
        return new Layout(sizes, groups.stream().map(group -> group.role).toList(), publishers, newcomers);
    }

    /** Ends the second time. */
    Topology build() {
        addSettings();
        BitSet shared = (BitSet) usedHere.clone();
        shared.and(usedElsewhere);
        return new Topology(
                run.loadTime(),
                run.scenarioTraits().arrivesUnderLoad(),
                keptTopics.values().stream()
                        .filter(topic -> usedHere.get(topic.number()))
                        .map(this::withNewcomers)
                        .toList(),
                shared.stream().boxed().collect(Collectors.toSet()),
                topics,
                Layout.asList(publisherNumbers),
                groups.stream()
                        .filter(group -> group.size > 0 || !group.part.turnsOver)
                        .map(GroupBuilder::build)
                        .toList(),
                parts.stream().anyMatch(part -> part.turnsOver && part.spec.clients() > 0));
    }

    private Topic keptTopic(int number) {
        return requireNonNull(keptTopics.get(number));
    }

    private Topic withNewcomers(Topic topic) {
        List<Pace> paces = pacesInTurn.get(topic.number());
        return paces == null
                ? topic
                : new Topic(topic.number(), topic.firstPublisher(), List.copyOf(paces), topic.answers(), topic.part());
    }

    private void addSettings() {
        for (Part part : parts) {
            if (layout == null && !part.turnsOver) {
                continue;
            }
            List<GroupBuilder> own =
                    groups.stream().filter(group -> group.part == part).toList();
            List<GroupBuilder> clients = own.stream()
                    .filter(group -> group.role == Group.Role.CLIENT)
                    .toList();
            drawConditions(part, own, clients);
            if (part.spec.settings().has(Setting.TRANSPORT_MIX)) {
                TransportDraw draw = new TransportDraw(
                        part.spec.settings().shares(Setting.TRANSPORT_MIX),
                        clients.stream().mapToInt(group -> group.size).sum(),
                        part.chance.nextLong());
                clients.forEach(group -> group.deal(draw::next, ParticipantBuilder::over));
            }
            if (part.turnsOver) {
                clients.forEach(this::addNewcomers);
            }
        }
    }

    private static void drawConditions(Part part, List<GroupBuilder> own, List<GroupBuilder> clients) {
        ConditionsDraw draw = new ConditionsDraw(part.spec, part.seed);
        PrimitiveIterator.OfInt numbers =
                IntStream.iterate(0, client -> client + 1).iterator();
        clients.forEach(
                group -> group.deal(() -> draw.next(numbers.nextInt()), (member, drawn) -> member.conditions = drawn));
        own.stream()
                .filter(group -> group.role == Group.Role.COUNTERPART)
                .forEach(group -> group.members.forEach(member -> member.conditions = draw.spared));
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
        groups.add(newcomers);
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
                    holder.publishes(keptTopic(place.topic()), publishIn(turnover, turn, place));
                }
            }
        }
    }

    /** Gives the publisher's index in its topic. */
    private int publishIn(Turnover turnover, Participant.Presence turn, Participant.Publication place) {
        List<Pace> declared = keptTopic(place.topic()).paces();
        List<Pace> paces = pacesInTurn.computeIfAbsent(place.topic(), unused -> new ArrayList<>(declared));
        Pace pace = turnover.within(turn, declared.get(place.publisher()));
        if (turn.joinAt() == null) {
            paces.set(place.publisher(), pace);
            return place.publisher();
        }
        paces.add(pace);
        return paces.size() - 1;
    }

    public final class GroupBuilder {
        private final Part part;
        private final String name;
        private final Group.Role role;
        private final Group.Arrivals arrivals;
        private final int ordinal = groups.size();

        /** Those that are kept. */
        private final List<ParticipantBuilder> members = new ArrayList<>();

        private int size;

        private GroupBuilder(Part part, String name, Group.Role role, Group.Arrivals arrivals) {
            this.part = part;
            this.name = name;
            this.role = role;
            this.arrivals = arrivals;
        }

        /** Adds one who is there throughout, and uses the server's topics on the run's transport. */
        public ParticipantBuilder add() {
            if (layout == null) {
                return add(false);
            }
            int all = layout.size(ordinal);
            boolean sameRoom = emptySeats > 0 && slice.keepsTogether(roomSize, all);
            return add(
                    sameRoom
                            ? roomIsHere
                            : slice.has(size, all, !arrivals.waves().isEmpty()));
        }

        private ParticipantBuilder add(boolean here) {
            int first = layout == null ? 1 : layout.firstNumber(ordinal);
            ParticipantBuilder member = new ParticipantBuilder(part, size, first + size, here);
            size++;
            if (member.isKept()) {
                members.add(member);
            }
            return member;
        }

        /** Draws a value for everyone, and gives theirs to those that are kept. */
        private <T> void deal(Supplier<T> draw, BiConsumer<ParticipantBuilder, T> give) {
            int next = 0;
            for (int place = 0; place < size; place++) {
                T drawn = draw.get();
                if (next < members.size() && members.get(next).place == place) {
                    give.accept(members.get(next++), drawn);
                }
            }
        }

        private ParticipantBuilder addLike(ParticipantBuilder other) {
            ParticipantBuilder member = add(other.here).over(other.transport);
            member.route = other.route;
            member.conditions = other.conditions;
            other.subscriptions.forEach(subscription -> member.subscribes(keptTopic(subscription.topic())));
            return member;
        }

        private Group build() {
            return new Group(
                    name,
                    role,
                    arrivals,
                    members.stream()
                            .filter(member -> member.here)
                            .map(ParticipantBuilder::build)
                            .toList(),
                    part.index);
        }
    }

    public final class ParticipantBuilder {
        private final List<Participant.Subscription> subscriptions = new ArrayList<>();
        private final Part part;
        private final int place;
        private final int number;
        private final boolean here;
        private TransportTraits transport;
        private Route route = Route.TOPICS;
        private Participant.@Nullable Publication publication;
        private Participant.Presence presence = Participant.Presence.THROUGHOUT;
        private ClientConditions conditions = ClientConditions.NONE;

        private ParticipantBuilder(Part part, int place, int number, boolean here) {
            this.place = place;
            this.number = number;
            this.here = here;
            this.part = part;
            this.transport = part.transport;
        }

        private boolean isKept() {
            return here || part.turnsOver;
        }

        private void uses(Topic topic) {
            (here ? usedHere : usedElsewhere).set(topic.number());
            if (isKept()) {
                keptTopics.putIfAbsent(topic.number(), topic);
            }
        }

        /** As that publisher of the topic, counted from 0. */
        public ParticipantBuilder publishes(Topic topic, int publisher) {
            publication = new Participant.Publication(topic.number(), publisher);
            if (layout != null) {
                publisherNumbers[topic.firstPublisher() + publisher] = number;
            }
            roomSize = topic.paces().size();
            emptySeats = roomSize - 1 - publisher;
            roomIsHere = here;
            uses(topic);
            return this;
        }

        public ParticipantBuilder subscribes(Topic topic) {
            subscriptions.add(
                    new Participant.Subscription(topic.number(), part.pollInterval, part.pollPhases.nextDouble()));
            uses(topic);
            return this;
        }

        public ParticipantBuilder over(TransportTraits other) {
            transport = other;
            return this;
        }

        public ParticipantBuilder by(Route other) {
            route = other;
            return this;
        }

        /** It has data channels to these peers, and to those that call it. */
        public ParticipantBuilder calls(List<ParticipantBuilder> peers) {
            route = new Route.Direct(peers.stream().map(peer -> peer.number).toList());
            return this;
        }

        public ParticipantBuilder present(Participant.Presence when) {
            presence = when;
            return this;
        }

        private Participant build() {
            if (publication != null && !presence.takesTurns()) {
                Pace pace = keptTopic(publication.topic()).paces().get(publication.publisher());
                if (!pace.equals(Pace.ON_ARRIVAL) && !presence.equals(Participant.Presence.THROUGHOUT)) {
                    throw new LabException(
                            "the scenario " + part.spec.scenarioName()
                                    + " has a steady publisher that joins late or leaves early, and so could not keep its pace");
                }
            }
            return new Participant(
                    number, transport, route, publication, List.copyOf(subscriptions), presence, conditions);
        }
    }
}
