package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.kubernetes.Manifests;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.Startables;
import org.testcontainers.utility.MountableFile;

/** A controller and three workers from the lab's image, started as the printed Jobs would start them. */
@Timeout(400)
class WorkersIT {
    private static final long OPEN_FILES = 1024;
    private static final int CLIENTS = 1500;

    @TempDir
    Path folder;

    @Test
    void theCountsAreExactPastOneProcesssFileLimitAndAKilledWorkerIsNamed() throws IOException {
        Containers.requireDocker();
        Files.writeString(Files.createDirectory(folder.resolve("targets")).resolve("faulty.yaml"), """
                url: http://server:8080
                headers: {X-Key: '${env.SERVER_KEY}'}
                sse: /${topic}
                publish: {http: '/${topic}'}
                """);
        Path plan =
                Files.writeString(Files.createDirectory(folder.resolve("plans")).resolve("plan.yaml"), """
                targets: ../targets/faulty.yaml
                scenario: broadcast
                transports: sse
                rate: 5/s
                connect-rate: 150/s
                warm-up: 0s
                idle: 0s
                ping: false
                objective: {p99: 1m}
                cases:
                  - {clients: %d, duration: 2s}
                  - {clients: %d, duration: 2s}
                  - {clients: %d, duration: 5m}
                """.formatted(
                                CLIENTS / 5, CLIENTS, CLIENTS / 10));
        JobPods pods = new JobPods(Manifests.of(
                new Manifests.Order(plan, 3, "bench", "unused", 1, false), Map.of("SERVER_KEY", "open-sesame")));

        try (Network network = Network.newNetwork();
                GenericContainer<?> server = faultyServer(network);
                GenericContainer<?> controller = pods.pod("bench-controller", 0, network, OPEN_FILES)) {
            List<GenericContainer<?>> workers = IntStream.range(0, pods.completions("bench-worker"))
                    .<GenericContainer<?>>mapToObj(index -> pods.pod("bench-worker", index, network, OPEN_FILES))
                    .toList();
            try {
                server.start();
                Startables.deepStart(Stream.concat(workers.stream(), Stream.of(controller)))
                        .join();
                await().atMost(Duration.ofMinutes(4))
                        .until(() -> server.getLogs().contains("load 3 began") || !controller.isRunning());
                server.getDockerClient()
                        .killContainerCmd(workers.get(1).getContainerId())
                        .exec();
                await().atMost(Duration.ofMinutes(1)).until(() -> !controller.isRunning());

                String log = controller.getLogs();
                check(resultIn(log));
                assertThat(log).contains("To resume it").doesNotContain("open-sesame");
                assertThat(workers.get(0).getEnvMap()).doesNotContainKey("SERVER_KEY");
            } finally {
                workers.forEach(GenericContainer::stop);
            }
        }
    }

    private static void check(Result result) {
        assertThat(result.runs()).as(result.error()).hasSize(3);
        // The first run is the warm-up. Beside the other tests, a cold worker can stall for long enough to void it.
        RunResult whole = result.runs().get(1);
        assertThat(whole.delivery())
                .as("%s", whole.reasons())
                .isEqualTo(new Delivery(10 * CLIENTS, 9 * CLIENTS, CLIENTS, CLIENTS, 0, 0, 0, CLIENTS, 0, 0));
        assertThat(whole.wire().connections()).isGreaterThanOrEqualTo(CLIENTS).isGreaterThan((int) OPEN_FILES);
        assertThat(whole.workers())
                .hasSize(3)
                .allSatisfy(worker -> assertThat(worker.clients()).isBetween(480, 520));

        RunResult broken = result.runs().get(2);
        assertThat(broken.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(broken.error()).startsWith("worker bench-worker-1.bench:7800 was lost");
        assertThat(broken.delivery()).isNull();
    }

    private static GenericContainer<?> faultyServer(Network network) {
        String file = FaultyServer.class.getName().replace('.', '/') + ".class";
        return Containers.lab()
                .withNetwork(network)
                .withNetworkAliases("server")
                .withCopyFileToContainer(MountableFile.forClasspathResource(file, 0444), "/classes/" + file)
                .withCreateContainerCmdModifier(
                        create -> create.withEntrypoint("java", "-cp", "/classes", FaultyServer.class.getName()))
                .waitingFor(Wait.forLogMessage("listening.*", 1));
    }

    private Result resultIn(String log) throws IOException {
        String prefix = "result.json.gz: ";
        String encoded = log.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .collect(Collectors.joining());
        assertThat(encoded).as(log).isNotEmpty();
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            return ResultFile.read(Files.write(folder.resolve(ResultFile.NAME), in.readAllBytes()));
        }
    }
}
