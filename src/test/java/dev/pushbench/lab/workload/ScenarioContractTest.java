package dev.pushbench.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.ScenarioRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every registered scenario must hold to. */
class ScenarioContractTest {
    static Stream<RunSpec> runs() {
        Stream<String> plain = ScenarioRegistry.names().stream().map(name -> "scenario=" + name);
        Stream<String> varied = Stream.of(
                "scenario=iot answers=true",
                "scenario=rooms room-size=4",
                "scenario=connections wave=4 wave-growth=4",
                "scenario=gateway gateway=direct,forward,multiplex,demultiplex",
                "scenario=broadcast transports=sse slow-clients=10% dropping-clients=20% storm-at=1s");
        return Stream.concat(plain, varied)
                .flatMap(options -> Specs.plan("clients=20 duration=6s repeats=1", options).runs().stream());
    }

    @ParameterizedTest
    @MethodSource("runs")
    void theSameSpecGivesTheSameTopology(RunSpec spec) {
        assertThat(Topology.of(spec)).isEqualTo(Topology.of(spec));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void itsScaleAgreesWithItsTopology(RunSpec spec) {
        Topology topology = Topology.of(spec);
        List<Topic> plain =
                topology.topics().stream().filter(topic -> !topic.answers()).toList();

        assertThat(plain.stream().mapToLong(topic -> topic.paces().size()).sum())
                .isEqualTo(spec.scale().publishers());
        assertThat(plain)
                .allSatisfy(topic -> assertThat(topology.participants()
                                .flatMap(participant -> participant.subscriptions().stream())
                                .filter(subscription -> subscription.topic() == topic.number())
                                .count())
                        .isEqualTo(spec.scale().audience()));
        assertThat(topology.groups().stream()
                        .filter(group -> group.role() == Group.Role.CLIENT)
                        .flatMap(group -> group.participants().stream())
                        .map(Participant::number))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, spec.subscribers()).boxed().toList());
        assertThat(topology.groups()).extracting(Group::name).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @MethodSource("runs")
    void eachPaceHasOnePublisher(RunSpec spec) {
        Topology topology = Topology.of(spec);

        assertThat(topology.participants().map(Participant::publication).filter(Objects::nonNull))
                .containsExactlyInAnyOrderElementsOf(topology.topics().stream()
                        .flatMap(topic -> IntStream.range(0, topic.paces().size())
                                .mapToObj(i -> new Participant.Publication(topic.number(), i)))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("runs")
    void slicesHoldEachParticipantOnceOrAreRefused(RunSpec spec) {
        Topology topology = Topology.of(spec);

        if (topology.hasRoute(Route.Direct.class)
                || topology.hasRoute(Route.Gateway.class)
                || topology.hasRoute(Route.Feed.class)) {
            assertThatThrownBy(() -> Topology.slices(spec, 3)).hasMessageContaining("cannot be split");
        } else {
            assertThat(Topology.slices(spec, 3).stream().flatMap(Topology::participants))
                    .containsExactlyInAnyOrderElementsOf(topology.participants().toList());
        }
    }

    @Test
    void aSteadyPublisherMustStayThroughout() {
        RunSpec spec = Specs.run("scenario=chat");
        UnaryOperator<TopologyBuilder> declare = builder -> {
            builder.begin(spec.groups().get(0));
            builder.group("late", Group.Role.CLIENT)
                    .add()
                    .publishes(builder.topic(List.of(builder.steady(0))), 0)
                    .present(new Participant.Presence(Duration.ofSeconds(1), null, Duration.ZERO));
            return builder;
        };
        Layout layout = declare.apply(new TopologyBuilder(spec)).layout();

        assertThatThrownBy(declare.apply(new TopologyBuilder(spec, Slice.WHOLE, layout))::build)
                .hasMessageContaining("joins late or leaves early");
    }
}
