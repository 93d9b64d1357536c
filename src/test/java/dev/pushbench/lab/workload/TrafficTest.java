package dev.pushbench.lab.workload;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.RunSpec;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the settings of mixed traffic make of a topology. */
class TrafficTest {
    private static Topology of(String... options) {
        return Topology.of(Specs.run(options));
    }

    private static List<Long> dueTimes(Schedule schedule) {
        return IntStream.range(0, schedule.count()).mapToObj(schedule::dueAt).toList();
    }

    @Test
    void theSlicesOfAMixAddUpToTheWhole() {
        RunSpec spec = Specs.run(
                "clients=1500 duration=5s mix=[{name: a, scenario: rooms, stay: 3s}, {name: b, scenario: iot, answers: true},"
                        + " {name: c, topics: 4, slow-clients: 10%, transport-mix: {ws: 70%, poll: 30%}}]");
        Topology whole = Topology.of(spec);
        List<Topology> slices = Topology.slices(spec, 3);

        assertThat(slices.stream().flatMap(Topology::participants).sorted(Comparator.comparing(Participant::number)))
                .containsExactlyElementsOf(whole.participants()
                        .sorted(Comparator.comparing(Participant::number))
                        .toList());
        assertThat(slices).allSatisfy(slice -> {
            assertThat(whole.topics()).containsAll(slice.topics());
            assertThat(slice.publisherNumbers()).isEqualTo(whole.publisherNumbers());
            assertThat(slice.sharedTopics()).hasSizeLessThan(slice.topics().size() / 4);
        });
    }

    @Test
    void roomsHoldTheSharesOfClientsAskedFor() {
        Topology topology = of("scenario=rooms clients=200 room-sizes=2:70%,20:30%");

        assertThat(topology.topics().stream()
                        .collect(Collectors.groupingBy(topic -> topic.paces().size(), Collectors.counting())))
                .isEqualTo(Map.of(2, 70L, 20, 3L));
    }

    @Test
    void clientsFollowDifferentTopicsAndThePopularOnesMoreOften() {
        Topology topology = of("scenario=broadcast clients=2000 topics=100 follow=3");
        int[] followers = new int[100];

        topology.participants().filter(one -> one.publication() == null).forEach(client -> {
            assertThat(client.subscriptions())
                    .extracting(Participant.Subscription::topic)
                    .hasSize(3)
                    .doesNotHaveDuplicates();
            client.subscriptions().forEach(subscription -> followers[subscription.topic()]++);
        });

        assertThat(followers[0]).isGreaterThan(4 * followers[9]);
        assertThat(followers[9]).isGreaterThan(4 * followers[99]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"arrivals=steady", "arrivals=poisson", "arrivals=bursts", "burst=25"})
    void everySpacingKeepsTheMeanRateAndKnowsWhatIsDue(String spacing) {
        Schedule schedule = of("scenario=broadcast rate=100 duration=10s", spacing)
                .schedules()
                .get(0);
        List<Long> times = dueTimes(schedule);

        assertThat(times).hasSize(1000).isSorted().allSatisfy(time -> {
            assertThat(time).isBetween(0L, 9_999_999_999L);
            assertThat(schedule.dueBy(time)).isEqualTo(times.lastIndexOf(time) + 1);
            assertThat(schedule.dueBy(time - 1)).isEqualTo(times.indexOf(time));
        });
    }

    @Test
    void burstsFallDueTogether() {
        assertThat(Set.copyOf(dueTimes(of("scenario=broadcast rate=10 duration=2s burst=5")
                        .schedules()
                        .get(0))))
                .containsExactlyInAnyOrder(0L, 500_000_000L, 1_000_000_000L, 1_500_000_000L);
    }

    @Test
    void poissonGapsAreExponentialAndFollowTheSeed() {
        String options = "scenario=broadcast rate=1000 duration=10s arrivals=poisson";
        List<Long> times = dueTimes(of(options).schedules().get(0));

        long overMean = IntStream.range(1, times.size())
                .filter(i -> times.get(i) - times.get(i - 1) > 1_000_000)
                .count();

        assertThat(overMean / 10_000.0).isCloseTo(1 / Math.E, within(0.02));
        assertThat(dueTimes(of(options).schedules().get(0))).isEqualTo(times);
        assertThat(dueTimes(of(options, "seed=2").schedules().get(0))).isNotEqualTo(times);
    }

    @Test
    void eachClientThatLeavesIsReplacedByOneThatPublishesOnlyWhileItIsThere() {
        String options = "scenario=rooms clients=100 rate=2 duration=100s stay=10s";
        Topology topology = of(options);
        List<Schedule> schedules = topology.schedules();
        long[] present = new long[100];

        topology.participants().forEach(client -> {
            long from = requireNonNullElse(client.presence().joinAt(), Duration.ZERO)
                    .toNanos();
            long until = client.presence().stay() == null
                    ? 100_000_000_000L
                    : from + client.presence().stay().toNanos();
            IntStream.range(0, 100)
                    .filter(second -> second * 1e9 >= from && second * 1e9 < until)
                    .forEach(second -> present[second]++);
            int publisher = topology.topics().get(client.publication().topic()).firstPublisher()
                    + client.publication().publisher();
            assertThat(topology.publisherNumbers().get(publisher)).isEqualTo(client.number());
            assertThat(dueTimes(schedules.get(publisher))).allMatch(due -> due >= from && due <= until);
        });

        assertThat(present).containsOnly(100);
        assertThat(topology.participants().count()).isBetween(1000L, 1200L);
        assertThat(topology.summary().messages()).isBetween(18_500L, 20_000L);
        assertThat(of(options)).isEqualTo(topology);
    }
}
