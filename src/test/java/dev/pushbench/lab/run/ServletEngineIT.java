package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lab's SockJS and STOMP clients against Spring's own server side, in one process that all tests share. */
@Timeout(300)
class ServletEngineIT {
    private static final Loops LOOPS = new Loops(1);

    @TempDir
    static Path folder;

    private static Server stomp;

    @BeforeAll
    static void start() throws IOException {
        stomp = Specs.server(Files.copy(Path.of("gatling/targets/spring-stomp/target.yaml"), folder.resolve("s.yaml")));
    }

    @AfterAll
    static void stop() {
        stomp.close();
        LOOPS.close();
    }

    private static RunResult audited(Server server, String scenario, String transport) {
        RunSpec spec = Specs.run(
                "clients=3 rate=20 duration=500ms ping=false objective=p99=1m",
                "scenario=" + scenario,
                "transports=" + transport);
        RunResult run = PlainDriver.drive(Run.measured(spec, server, LOOPS, Observer.NONE));
        long deliveries = scenario.equals("chat") ? 90 : 30;
        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery()).isEqualTo(new Delivery(deliveries, deliveries, 0, 0, 0, 0, 0, 0, 0, 0));
        return run;
    }

    @Test
    void theShippedTargetPassesCheck() {
        ShippedTargetsIT.assertPassesCheck(stomp);
    }

    @ParameterizedTest
    @CsvSource({"broadcast,ws", "chat,sockjs"})
    void stompIsAuditedWithAndWithoutSockJs(String scenario, String transport) {
        audited(stomp, scenario, transport);
    }

    @Test
    void oneStompConnectionCarriesAllOfAClientsTopics() {
        RunSpec spec = Specs.run(
                "scenario=broadcast clients=4 topics=5 follow=3 rate=20 duration=500ms ping=false objective=p99=1m transport-mix=ws:50%,sockjs:50%");

        RunResult run = PlainDriver.drive(Run.measured(spec, stomp, LOOPS, Observer.NONE));

        assertThat(run.delivery()).isEqualTo(new Delivery(120, 120, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.wire().connections())
                .as("the clients and the publishers")
                .isEqualTo(4 + 5);
    }

    /** STOMP confirms no subscription, and Spring keeps no history. */
    @Test
    void clientsThatComeAndGoMissNothing() {
        RunSpec spec = Specs.run(
                "scenario=rooms transports=ws clients=20 rate=10 duration=3s stay=1s subscribe-time=1s objective=p99=1m");

        RunResult run = PlainDriver.drive(Run.measured(spec, stomp, LOOPS, Observer.NONE));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.wire().connections()).isGreaterThanOrEqualTo(20);
        assertThat(run.connectMs().count()).isGreaterThan(40);
    }

    @Test
    void aTopicOverSockJsIsAuditedAndHasNoEventLoopLag() throws IOException {
        Path file = Files.writeString(
                folder.resolve("own.yaml"),
                "url: " + stomp.url() + "\nprotocol: pushbench-servlet\nprometheus: /actuator/prometheus\n");
        try (Server server = Specs.server(file)) {
            RunResult run = audited(server, "chat", "sockjs");

            assertThat(run.wire().connections()).isEqualTo(3);
            assertThat(run.server().messagesPerWrite()).isEqualTo(1);
            assertThat(run.server().eventLoopLagMs()).isNull();
        }
    }
}
