package dev.pushbench.lab.run;

import static dev.pushbench.lab.GuardedServer.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.pushbench.lab.GuardedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lab against a server that it knows only from a target file. */
@Timeout(120)
class ForeignServerTest {
    private static final Loops LOOPS = new Loops(2);

    @TempDir
    Path folder;

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private RunResult chat(GuardedServer guarded, String transport) throws IOException {
        try (Server server = Specs.server(guarded.describe(folder))) {
            return PlainDriver.drive(Run.measured(
                    Specs.run("scenario=chat clients=3 rate=10 duration=1s objective=p99=1m transports=" + transport),
                    server,
                    LOOPS,
                    Observer.NONE));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "sse", "long-poll"})
    void refusalsInsideA200AreCountedAndCostComesFromPrometheus(String transport) throws IOException {
        try (GuardedServer server = new GuardedServer(n -> n % 5 == 0)) {
            RunResult run = chat(server, transport);

            assertThat(run.publishes()).isEqualTo(new Publishes(30, 24, 6, 0, 0));
            assertThat(run.delivery()).isEqualTo(new Delivery(72, 72, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(server.usersSeen).containsExactlyInAnyOrder(token(1), token(2), token(3));
            assertThat(run.reasons())
                    .singleElement(STRING)
                    .startsWith("6 publishes were not accepted")
                    .contains("***");
            assertThat(run.toString()).doesNotContain("s3cret", GuardedServer.ADMIN_KEY);
            assertThat(run.server().cpuMicrosPerDelivery()).isCloseTo(2 * 24 * 1000.0 / 72, within(0.01));
            assertThat(run.server().residentBytes()).isEqualTo(100_000_000);
            assertThat(run.server().processes()).extracting(ProcessCost::name).containsExactly("node-1", "node-2");
        }
    }

    @Test
    void aSocketAnswersPingsAndKeepsItselfAlive() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            chat(server, "ws");

            assertThat(server.operationsSeen).containsExactlyInAnyOrder("login", "say", "pong", "alive");
        }
    }

    @Test
    void eachClientPublishesWithTheCookieThatItsOwnStreamGot() throws IOException {
        try (GuardedServer server = new GuardedServer(n -> false)) {
            chat(server, "sse");

            assertThat(server.cookiesSeen)
                    .containsExactlyInAnyOrder(token(1) + " node=n1", token(2) + " node=n2", token(3) + " node=n3");
        }
    }
}
