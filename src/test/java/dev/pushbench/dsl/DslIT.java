package dev.pushbench.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.gatling.BroadcastSimulation;
import dev.pushbench.gatling.ChatSimulation;
import dev.pushbench.gatling.PushProtocol;
import dev.pushbench.lab.LoginServer;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Jvm;
import dev.pushbench.lab.target.ServerLauncher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Simulations that are written in the public actions, each in a JVM of its own. */
@Timeout(300)
class DslIT {
    @TempDir
    Path folder;

    private Process gatling;

    @AfterEach
    void endGatling() {
        if (gatling != null) {
            gatling.descendants().forEach(ProcessHandle::destroyForcibly);
            gatling.destroyForcibly();
        }
    }

    /** Gives what it printed. */
    private String run(int exitCode, Class<?> simulation, String... properties) throws Exception {
        List<String> command = new ArrayList<>(Jvm.command());
        command.add("@" + Path.of("gatling/resources/gatling-jvm.args").toAbsolutePath());
        Stream.of(ServerLauncher.CLASS_PATH, ServerLauncher.LIBRARIES_FILE)
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        Stream.of(properties).forEach(property -> command.add("-D" + property));
        command.addAll(List.of("io.gatling.app.Gatling", "--simulation", simulation.getName()));
        command.addAll(List.of("--results-folder", "gatling"));
        Path console = folder.resolve("console.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(console.toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        gatling = builder.start();
        int actual = gatling.waitFor();
        String printed = Files.readString(console);
        assertThat(actual).as(printed).isEqualTo(exitCode);
        return printed;
    }

    private RunResult onlyRun(String name) {
        Path out = folder.resolve("target/pushbench").resolve(name);
        Result result = ResultFile.read(out);
        assertThat(result.complete()).isTrue();
        assertThat(out.resolve("report.html")).isNotEmptyFile();
        assertThat(out.resolve("result.json")).content().doesNotContain(LoginServer.HANDED_OUT);
        return result.runs().get(0);
    }

    @Test
    void stockLoginsReachOurConnectionsAndGatlingAssertsOnTheAudit() throws Exception {
        String routes =
                "url: http://127.0.0.1:1\nsse: /events/${topic}\npublish:\n  http:\n    url: /messages/${topic}\n";
        Files.writeString(folder.resolve("bearer.yaml"), routes);
        Files.writeString(folder.resolve("form.yaml"), routes + "    headers: {X-CSRF-TOKEN: '${session.csrf}'}\n");
        ScriptedServer.Script faulty = (n, feed) -> {
            switch (n) {
                case 3, 4 -> {}
                case 8 -> List.of(8, 8).forEach(feed::deliver);
                case 20 -> feed.deliverAfter(Duration.ofMillis(300), n);
                default -> feed.deliver(n);
            }
        };
        try (LoginServer logins = new LoginServer();
                ScriptedServer lossy = new ScriptedServer(faulty)) {
            String printed = run(2, MixedSimulation.class, "logins=" + logins.url(), "lossy=" + lossy.url());

            assertThat(printed)
                    .contains(
                            "cookie: audit: count of failed events is 0.0 : true",
                            "token: audit: count of failed events is 0.0 : true",
                            "token: lost: count of failed events is 0.0 : true",
                            "lossy: audit: count of failed events is 0.0 : false",
                            "lossy: lost: count of failed events is 0.0 : false (actual : 6.0)",
                            "lossy: duplicated: count of failed events is 0.0 : false (actual : 3.0)",
                            "lossy: reordered: count of failed events is 0.0 : true",
                            "lossy: latency max: max of response time is greater than or equal to 300.0 : true",
                            "lossy: latency p99.9: max of response time is -1.0 : false (actual : "
                                    + Math.round(onlyRun("MixedSimulation-lossy")
                                            .latencyMs()
                                            .max()) + ".0)",
                            "idle: audit: count of failed events is 0.0 : false",
                            "nothing was audited",
                            "No attribute named 'absent'")
                    .containsPattern("Could not find stats matching assertion path.*idle: lost")
                    .containsPattern("Could not find stats matching assertion path.*unreached")
                    // 9 users make 3 steps each, logins take 12 requests, and there are 4 audits and the idle user's
                    // step.
                    .contains("Global: count of all events is 0.0 : false (actual : 44.0)");
        }
        assertThat(onlyRun("MixedSimulation-idle").reasons())
                .anyMatch(reason -> reason.startsWith("an action could not be made"));
        Delivery whole = new Delivery(63, 63, 0, 0, 0, 0, 0, 0, 0, 0);
        assertThat(onlyRun("MixedSimulation-cookie").delivery()).isEqualTo(whole);
        assertThat(onlyRun("MixedSimulation-token").delivery()).isEqualTo(whole);
        assertThat(onlyRun("MixedSimulation-lossy").delivery()).isEqualTo(new Delivery(63, 57, 6, 3, 0, 0, 0, 6, 0, 0));
    }

    @Test
    void theChatExampleStartsOurServerAndFindsNoFault() throws Exception {
        run(0, ChatSimulation.class, "clients=30", "seconds=3", "p99=60000", "objective=p99=1m");

        RunResult run = onlyRun("ChatSimulation");
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.publishes().accepted()).isEqualTo(5 * run.connectMs().count());
        assertThat(run.delivery().received()).isGreaterThan(run.publishes().accepted());
        assertThat(run.server().cpuMicrosPerDelivery()).isPositive();
        assertThat(run.server().idleResidentBytes()).isNull();
    }

    @Test
    void theBroadcastExampleFailsOnAServerThatLosesMessages() throws Exception {
        try (ScriptedServer lossy = new ScriptedServer((n, feed) -> {
            if (n % 10 != 3) {
                feed.deliver(n);
            }
        })) {
            run(
                    2,
                    BroadcastSimulation.class,
                    "url=" + lossy.url(),
                    "transport=sse",
                    "clients=10",
                    "seconds=1",
                    "drain=1s");
        }

        RunResult run = onlyRun("BroadcastSimulation");
        assertThat(run.transport()).isEqualTo("sse");
        assertThat(run.faults().first())
                .isNotEmpty()
                .allSatisfy(fault -> assertThat(fault.sequence() % 10).isEqualTo(3));
    }

    @Test
    void aSlipInTheDescriptionIsRefusedAtOnce() {
        assertThatThrownBy(() -> PushProtocol.pushbench().set("sise", "1kB")).hasMessageContaining("size");
        assertThatThrownBy(() -> PushProtocol.pushbench().set("clients", "5"))
                .hasMessageContaining("no setting of a simulation");
        assertThatThrownBy(() -> PushProtocol.pushbench().name("../up")).hasMessageContaining("letters");
        assertThatThrownBy(() -> PushProtocol.pushbench()
                        .build()
                        .publish(session -> "news")
                        .rate(0))
                .hasMessageContaining("rate(0.0)");
    }
}
