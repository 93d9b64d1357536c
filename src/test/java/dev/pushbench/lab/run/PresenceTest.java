package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.Topology;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients that join late or leave early, against a server whose faults are known. */
@Timeout(120)
class PresenceTest {
    private static final Duration IN_FLIGHT = Duration.ofMillis(700);

    /** The first client stays throughout. */
    private static Participant.Presence presence(int client) {
        return switch (client) {
            case 2 -> new Participant.Presence(Duration.ofSeconds(1), null, IN_FLIGHT);
            case 3 -> new Participant.Presence(null, Duration.ofMillis(1500), IN_FLIGHT);
            default -> Participant.Presence.THROUGHOUT;
        };
    }

    private static Group withPresence(Group group) {
        return new Group(
                group.name(),
                group.role(),
                group.arrivals(),
                group.participants().stream()
                        .map(one -> new Participant(
                                one.number(),
                                one.transport(),
                                one.route(),
                                one.publication(),
                                one.subscriptions(),
                                presence(one.number()),
                                one.conditions()))
                        .toList(),
                group.part());
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void eachIsOwedWhatWasPublishedWhileItWasThere(Transport transport) {
        RunSpec spec = Specs.run(
                "scenario=broadcast clients=3 rate=50 duration=3s drain=1s poll-interval=50ms objective=p99=1m",
                "transports=" + transport.label());
        Topology plain = Topology.of(spec);
        Topology topology = new Topology(
                plain.load(),
                false,
                plain.topics(),
                plain.publisherNumbers(),
                plain.groups().stream().map(PresenceTest::withPresence).toList());
        ScriptedServer.Script losesAnEarlyAndALateOne = (n, feed) -> {
            if (n != 5 && n != 145) {
                feed.deliver(n);
            }
        };
        try (ScriptedServer server = new ScriptedServer(losesAnEarlyAndALateOne);
                Loops loops = new Loops(1)) {
            RunResult run = Watched.drive(
                    new Run(spec, List.of(topology), Server.reach(server.url(), null), loops, Observer.NONE, false));

            assertThat(run.reasons())
                    .as("two for the first client, and one for each other")
                    .containsExactly("4 lost");
            assertThat(run.delivery().skipped()).isEqualTo(4);
            assertThat(run.delivery().expected()).isBetween(150L + 5 + 40, 2L * 150 + 100);
            assertThat(run.recovery().breaks()).isZero();
        }
    }
}
