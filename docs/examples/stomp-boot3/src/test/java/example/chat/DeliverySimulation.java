package example.chat;

import static dev.pushbench.gatling.PushProtocol.pushbench;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.pushbench.gatling.PushProtocol;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** People come into three rooms, talk for a while and go. */
public class DeliverySimulation extends Simulation {
    private final ConfigurableApplicationContext service =
            SpringApplication.run(ChatApplication.class, "--server.address=127.0.0.1", "--server.port=0");

    public DeliverySimulation() {
        String url = "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port");
        PushProtocol push = pushbench()
                .target("src/test/resources/chat.yaml")
                .url(url)
                // Spring's broker does not confirm a subscription, and is slow to start its first.
                .subscribesWithin(Duration.ofSeconds(5))
                .set("drain", "10s")
                .build();

        ScenarioBuilder members = scenario("members")
                .exec(session -> session.set("room", "room-" + session.userId() % 3))
                .exec(push.subscribe("#{room}"))
                .exitHereIfFailed()
                .exec(push.publish("#{room}").rate(10).during(2), push.leave());

        setUp(push.audit(members.injectOpen(rampUsers(12).during(1))))
                .assertions(push.flawless(), push.latency().percentile(99).lt(5000));
    }

    @Override
    public void after() {
        service.close();
    }
}
