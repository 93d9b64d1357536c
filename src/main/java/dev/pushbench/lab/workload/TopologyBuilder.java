package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TransportTraits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Collects what a scenario declares. It does the numbering, and adds what the run's settings say for every scenario. */
@API(status = INTERNAL)
public final class TopologyBuilder {
    private final RunSpec spec;
    private final TransportTraits runTransport;
    private final Duration pollInterval;
    private final long seed;
    private final SplittableRandom pollPhases;
    private final List<Topic> topics = new ArrayList<>();
    private final List<GroupBuilder> groups = new ArrayList<>();
    private int publishers;

    TopologyBuilder(RunSpec spec) {
        Settings settings = spec.settings();
        this.spec = spec;
        this.runTransport = spec.transportTraits();
        this.pollInterval = settings.has(Setting.POLL_INTERVAL) ? settings.time(Setting.POLL_INTERVAL) : Duration.ZERO;
        this.seed = ((long) settings.count(Setting.SEED) << 16) + spec.repeat();
        this.pollPhases = new SplittableRandom(seed);
    }

    /** The run's rate, starting so far (0 to 1) into the first interval. */
    public Pace steady(double phase) {
        return new Pace(spec.settings().number(Setting.RATE), phase);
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
        Topic topic = new Topic(topics.size(), publishers, List.copyOf(paces), answers);
        topics.add(topic);
        publishers += paces.size();
        return topic;
    }

    /** A group that arrives as the run's settings say. */
    public GroupBuilder group(String name, Group.Role role) {
        return group(name, role, new Group.Arrivals(spec.waves(), spec.arrivalTime()));
    }

    public GroupBuilder group(String name, Group.Role role, Group.Arrivals arrivals) {
        GroupBuilder group = new GroupBuilder(name, role, arrivals);
        groups.add(group);
        return group;
    }

    Topology build() {
        ConditionsDraw draw = new ConditionsDraw(spec, seed);
        int count = 0;
        int[] publisherNumbers = new int[publishers];
        for (GroupBuilder group : groups.stream()
                .sorted(Comparator.comparing(each -> each.role != Group.Role.CLIENT))
                .toList()) {
            for (ParticipantBuilder member : group.members) {
                member.conditions = switch (group.role) {
                    case CLIENT -> draw.next(count);
                    case COUNTERPART -> draw.spared;
                    case BACKEND -> ClientConditions.NONE;
                };
                member.number = ++count;
                Participant.Publication publication = member.publication;
                if (publication != null) {
                    publisherNumbers[topics.get(publication.topic()).firstPublisher() + publication.publisher()] =
                            count;
                }
            }
        }
        return new Topology(
                spec.loadTime(),
                spec.scenarioTraits().arrivesUnderLoad(),
                List.copyOf(topics),
                IntStream.of(publisherNumbers).boxed().toList(),
                groups.stream().map(GroupBuilder::build).toList());
    }

    public final class GroupBuilder {
        private final String name;
        private final Group.Role role;
        private final Group.Arrivals arrivals;
        private final List<ParticipantBuilder> members = new ArrayList<>();

        private GroupBuilder(String name, Group.Role role, Group.Arrivals arrivals) {
            this.name = name;
            this.role = role;
            this.arrivals = arrivals;
        }

        /** Adds one who is there throughout, and uses the server's topics on the run's transport. */
        public ParticipantBuilder add() {
            ParticipantBuilder member = new ParticipantBuilder();
            members.add(member);
            return member;
        }

        private Group build() {
            return new Group(
                    name,
                    role,
                    arrivals,
                    members.stream().map(ParticipantBuilder::build).toList());
        }
    }

    public final class ParticipantBuilder {
        private final List<Participant.Subscription> subscriptions = new ArrayList<>();
        private TransportTraits transport = runTransport;
        private Supplier<Route> route = () -> Route.TOPICS;
        private Participant.@Nullable Publication publication;
        private Participant.Presence presence = Participant.Presence.THROUGHOUT;
        private ClientConditions conditions = ClientConditions.NONE;
        private int number;

        private ParticipantBuilder() {}

        /** As that publisher of the topic, counted from 0. */
        public ParticipantBuilder publishes(Topic topic, int publisher) {
            publication = new Participant.Publication(topic.number(), publisher);
            return this;
        }

        public ParticipantBuilder subscribes(Topic topic) {
            subscriptions.add(new Participant.Subscription(topic.number(), pollInterval, pollPhases.nextDouble()));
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
            if (publication != null) {
                Pace pace = topics.get(publication.topic()).paces().get(publication.publisher());
                if (!pace.equals(Pace.ON_ARRIVAL) && !presence.equals(Participant.Presence.THROUGHOUT)) {
                    throw new LabException(
                            "the scenario " + spec.scenarioName()
                                    + " has a steady publisher that joins late or leaves early, and so could not keep its pace");
                }
            }
            return new Participant(
                    number, transport, route.get(), publication, List.copyOf(subscriptions), presence, conditions);
        }
    }
}
