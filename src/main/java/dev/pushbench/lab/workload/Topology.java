package dev.pushbench.lab.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.WorkerRules;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * The topics of a run and those who take part in it, or one slice of them.
 *
 * @param startsEmpty whether the load begins before anyone has connected
 * @param topics in the order of their numbers; in a slice, only those that it uses
 * @param sharedTopics the numbers of those that another slice uses too
 * @param topicCount of the whole run
 * @param publisherNumbers the number of each publisher's participant, through all the topics of the run in order
 * @param turnsOver whether any client, in any slice, leaves for another to take its place
 */
@API(status = INTERNAL)
public record Topology(
        Duration load,
        boolean startsEmpty,
        List<Topic> topics,
        Set<Integer> sharedTopics,
        int topicCount,
        List<Integer> publisherNumbers,
        List<Group> groups,
        boolean turnsOver) {

    /** The whole of a run in which nobody takes another's place. */
    public Topology(
            Duration load,
            boolean startsEmpty,
            List<Topic> topics,
            List<Integer> publisherNumbers,
            List<Group> groups) {
        this(load, startsEmpty, topics, Set.of(), topics.size(), publisherNumbers, groups, false);
    }

    public static Topology of(RunSpec spec) {
        return of(spec, Slice.WHOLE);
    }

    /** It takes memory only for the slice, though time for the whole run. */
    public static Topology of(RunSpec spec, Slice slice) {
        if (slice.count() > 1) {
            WorkerRules.requireSplittable(spec);
        }
        return declare(
                        spec,
                        new TopologyBuilder(
                                spec,
                                slice,
                                declare(spec, new TopologyBuilder(spec)).layout()))
                .build();
    }

    private static TopologyBuilder declare(RunSpec spec, TopologyBuilder builder) {
        for (GroupSpec group : spec.groups()) {
            if (!(group.spec().scenarioTraits() instanceof ScenarioDefinition scenario)) {
                throw new LabException(
                        "the scenario " + group.spec().scenarioName() + " must implement ScenarioDefinition");
            }
            builder.begin(group);
            scenario.build(group.spec(), builder);
        }
        return builder;
    }

    /** All the slices of a run. */
    public static List<Topology> slices(RunSpec spec, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> of(spec, new Slice(index, count)))
                .toList();
    }

    /** Only one that it has. */
    public Topic topic(int number) {
        Topic key = new Topic(number, 0, List.of(), false, 0);
        return topics.get(Collections.binarySearch(topics, key, Comparator.comparingInt(Topic::number)));
    }

    public Stream<Participant> participants() {
        return groups.stream().flatMap(group -> group.participants().stream());
    }

    public boolean hasRoute(Class<? extends Route> kind) {
        return participants().anyMatch(participant -> kind.isInstance(participant.route()));
    }

    /** Of all publishers, with the load starting at zero. */
    public List<Schedule> schedules() {
        return topics.stream()
                .flatMap(topic -> topic.paces().stream())
                .map(pace -> pace.schedule(load))
                .toList();
    }

    public TopologySummary summary() {
        return TopologySummary.of(this);
    }
}
