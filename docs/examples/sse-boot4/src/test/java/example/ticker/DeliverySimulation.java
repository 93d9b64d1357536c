package example.ticker;

import static dev.pushbench.gatling.PushProtocol.pushbench;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.gatling.PushProtocol;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Simulation;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** An exchange sends prices, while traders come, watch for a while and go. */
public class DeliverySimulation extends Simulation {
    private final ConfigurableApplicationContext service =
            SpringApplication.run(TickerApplication.class, "--server.address=127.0.0.1", "--server.port=0");

    public DeliverySimulation() {
        String url = "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port");
        PushProtocol push = pushbench()
                .target("src/test/resources/ticker.yaml")
                .url(url)
                .transport("sse")
                .build();

        ScenarioBuilder traders = scenario("traders").exec(push.subscribe("ACME"), pause(2), push.leave());
        ScenarioBuilder exchange =
                scenario("exchange").exec(push.publish("ACME").rate(50).during(3));

        setUp(push.audit(traders.injectOpen(rampUsers(20).during(1)), exchange.injectOpen(atOnceUsers(1))))
                .assertions(push.flawless(), push.latency().percentile(99).lt(5000));
    }

    @Override
    public void after() {
        service.close();
    }
}
