package dev.pushbench.gatling;

import static dev.pushbench.gatling.PushProtocol.pushbench;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Simulation;

/**
 * A backend publishes the news, while readers come, listen for a while and go.
 *
 * <pre>mvn gatling:test -Dgatling.simulationClass=dev.pushbench.gatling.BroadcastSimulation -Dtransport=sse</pre>
 */
public final class BroadcastSimulation extends Simulation {
    private static final int CLIENTS = Integer.getInteger("clients", 100);
    private static final int SECONDS = Integer.getInteger("seconds", 5);

    public BroadcastSimulation() {
        // This starts pushbench's own server, unless -Durl or -Dtarget names another.
        PushProtocol push = pushbench().transport("ws").systemProperties().build();

        ScenarioBuilder readers = scenario("readers").exec(push.subscribe("news"), pause(SECONDS), push.leave());

        ScenarioBuilder backend =
                scenario("backend").exec(push.publish("news").rate(50).during(2L * SECONDS), push.leave());

        setUp(push.audit(readers.injectOpen(rampUsers(CLIENTS).during(SECONDS)), backend.injectOpen(atOnceUsers(1))))
                .assertions(
                        push.flawless(),
                        push.lost().is(0L),
                        push.latency().percentile(99).lt(Integer.getInteger("p99", 1000)));
    }
}
