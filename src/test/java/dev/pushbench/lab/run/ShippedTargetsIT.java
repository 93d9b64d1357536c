package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each folder of {@code gatling/targets}, on its real server. A new one is tested without being listed here. */
@Timeout(600)
class ShippedTargetsIT {
    /** A JVM takes long to start, so ServletEngineIT tests this one on the server that it needs anyway. */
    private static final String TESTED_ELSEWHERE = "spring-stomp";

    private static final Loops LOOPS = new Loops(1);

    @TempDir
    Path folder;

    @AfterAll
    static void stop() {
        LOOPS.close();
    }

    static List<String> names() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("gatling/targets"))) {
            return folders.filter(folder -> Files.exists(folder.resolve("target.yaml")))
                    .map(folder -> folder.getFileName().toString())
                    .filter(name -> !name.equals(TESTED_ELSEWHERE))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void passesCheckAndAnAuditOnEachTransport(String name) {
        try (Server server = Specs.server(Installed.target(name), folder)) {
            // Each has topics of its own and mostly waits, so they run side by side.
            List<Runnable> trials = new ArrayList<>(List.of(() -> assertPassesCheck(server)));
            // WebRTC would use every network interface, so its own tests run it, where there is none.
            TransportRegistry.with(Capability.TARGET_FILES).stream()
                    .filter(server.target().protocol()::offers)
                    // The cluster leaves off what HAProxy cannot pass on.
                    .filter(transport ->
                            !name.equals("cluster") || transport.serverFlags().isEmpty())
                    .forEach(transport -> trials.add(() -> assertDeliversAll(server, transport.name())));

            if (server.target().protocol().stream() != null) {
                trials.add(() -> assertStreamsAll(server));
            }
            assertThat(trials).hasSizeGreaterThan(1);
            CompletableFuture.allOf(trials.stream()
                            .map(trial -> CompletableFuture.runAsync(trial, task -> new Thread(task).start()))
                            .toArray(CompletableFuture[]::new))
                    .join();
        }
    }

    static void assertPassesCheck(Server server) {
        List<String> printed = new CopyOnWriteArrayList<>();

        boolean passed = Check.passes(server, Duration.ofSeconds(30), printed::add);

        assertThat(passed).as("%s", String.join("\n", printed)).isTrue();
    }

    private static void assertStreamsAll(Server server) {
        RunSpec spec = Specs.run("scenario=stream clients=3 rate=4 duration=500ms tokens=5 objective=p99=1m");

        RunResult run = PlainDriver.drive(Run.measured(spec, server, LOOPS, Observer.NONE));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery()).isEqualTo(new Delivery(30, 30, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    private static void assertDeliversAll(Server server, String transport) {
        RunSpec spec = Specs.run(
                "scenario=broadcast clients=3 rate=20 duration=500ms ping=false objective=p99=1m",
                "transports=" + transport);

        RunResult run = PlainDriver.drive(Run.measured(spec, server, LOOPS, Observer.NONE));

        assertThat(run.reasons()).as(transport).isEmpty();
        assertThat(run.delivery()).as(transport).isEqualTo(new Delivery(30, 30, 0, 0, 0, 0, 0, 0, 0, 0));
    }
}
