package dev.pushbench.gatling;

import static dev.pushbench.gatling.PushProtocol.pushbench;
import static io.gatling.javaapi.core.CoreDsl.constantConcurrentUsers;
import static io.gatling.javaapi.core.CoreDsl.listFeeder;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.repeat;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import io.gatling.javaapi.core.FeederBuilder;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * People drop into a room, say a few lines and leave, and another comes for each that goes.
 *
 * <pre>mvn gatling:test -Dgatling.simulationClass=dev.pushbench.gatling.ChatSimulation -Dclients=200</pre>
 */
public final class ChatSimulation extends Simulation {
    private static final int CLIENTS = Integer.getInteger("clients", 60);
    private static final int SECONDS = Integer.getInteger("seconds", 10);

    public ChatSimulation() {
        // This starts pushbench's own server, unless -Durl or -Dtarget names another.
        PushProtocol push = pushbench().transport("ws").systemProperties().build();

        FeederBuilder<Object> rooms = listFeeder(
                        List.of(Map.of("room", "general"), Map.of("room", "support"), Map.of("room", "random")))
                .circular();

        ScenarioBuilder members = scenario("members")
                .feed(rooms)
                .exec(push.subscribe("chat-#{room}"))
                .exitHereIfFailed()
                .exec(repeat(5).on(pause(Duration.ofMillis(100), Duration.ofMillis(600)), push.publish("chat-#{room}")))
                .exec(push.leave());

        setUp(push.audit(members.injectClosed(constantConcurrentUsers(CLIENTS).during(SECONDS))))
                .assertions(
                        push.flawless(),
                        push.duplicated().is(0L),
                        push.reordered().is(0L),
                        push.latency().percentile(99).lt(Integer.getInteger("p99", 1000)));
    }
}
