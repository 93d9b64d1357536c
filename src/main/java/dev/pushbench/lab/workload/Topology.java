package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * The topics of a run and those who take part in it.
 *
 * @param startsEmpty whether the load begins before anyone has connected
 * @param topics each at the index of its number
 * @param publisherNumbers the number of each publisher's participant, through all the topics in order
 * @param turnsOver whether any client, in any slice, leaves for another to take its place
 */
@API(status = INTERNAL)
public record Topology(
        Duration load,
        boolean startsEmpty,
        List<Topic> topics,
        List<Integer> publisherNumbers,
        List<Group> groups,
        boolean turnsOver) {
    public Topology(
            Duration load,
            boolean startsEmpty,
            List<Topic> topics,
            List<Integer> publisherNumbers,
            List<Group> groups) {
        this(
                load,
                startsEmpty,
                topics,
                publisherNumbers,
                groups,
                groups.stream()
                        .flatMap(group -> group.participants().stream())
                        .anyMatch(one -> one.presence().takesTurns()));
    }

    public static Topology of(RunSpec spec) {
        TopologyBuilder builder = new TopologyBuilder(spec);
        for (GroupSpec group : spec.groups()) {
            if (!(group.spec().scenarioTraits() instanceof ScenarioDefinition scenario)) {
                throw new LabException(
                        "the scenario " + group.spec().scenarioName() + " must implement ScenarioDefinition");
            }
            builder.begin(group);
            scenario.build(group.spec(), builder);
        }
        return builder.build();
    }

    public Stream<Participant> participants() {
        return groups.stream().flatMap(group -> group.participants().stream());
    }

    /** Deals the participants out in turn. Each slice knows all the topics. */
    public List<Topology> slices(int count) {
        if (count > 1 && hasRoute(Route.Direct.class)) {
            throw new LabException("peers that call each other directly cannot be split among shards");
        }
        if (count > 1 && hasRoute(Route.Feed.class)) {
            throw new LabException("listeners that are compared with each other cannot be split among shards");
        }
        return IntStream.range(0, count)
                .mapToObj(slice -> new Topology(
                        load,
                        startsEmpty,
                        topics,
                        publisherNumbers,
                        groups.stream()
                                .map(group -> group.only(participant -> participant.number() % count == slice))
                                .toList(),
                        turnsOver))
                .toList();
    }

    public boolean hasRoute(Class<? extends Route> kind) {
        return participants().anyMatch(participant -> kind.isInstance(participant.route()));
    }

    public boolean hasFault(Class<? extends ClientConditions.Fault> kind) {
        return participants()
                .flatMap(participant -> participant.conditions().faults().stream())
                .anyMatch(kind::isInstance);
    }

    public boolean polls() {
        return participants().anyMatch(participant -> participant.transport().can(Capability.POLLING));
    }

    /** The longest that a message waits for a poll. */
    public Duration pollWait() {
        return participants()
                .filter(participant -> participant.transport().can(Capability.POLL_INTERVAL))
                .flatMap(participant -> participant.subscriptions().stream())
                .map(Participant.Subscription::pollInterval)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** How many connect before the load. */
    public long presentAtStart() {
        return participants()
                .filter(participant -> participant.presence().joinAt() == null)
                .count();
    }

    public long messages() {
        return topics.stream().mapToLong(topic -> topic.messages(load)).sum();
    }

    /** Of all publishers, with the load starting at zero. */
    public List<Schedule> schedules() {
        return topics.stream()
                .flatMap(topic -> topic.paces().stream())
                .map(pace -> pace.schedule(load))
                .toList();
    }

    /** Of every message to everyone who ever subscribes to its topic. */
    public long deliveries() {
        long[] messages =
                topics.stream().mapToLong(topic -> topic.messages(load)).toArray();
        return participants()
                .flatMap(participant -> participant.subscriptions().stream())
                .mapToLong(subscription -> messages[subscription.topic()])
                .sum();
    }
}
