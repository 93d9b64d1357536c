package dev.pushbench.lab.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class WorkerAccessTest {
    @TempDir
    static Path folder;

    private static Path keys;

    @BeforeAll
    static void makeKeys() {
        keys = folder.resolve("keys");
        WorkerKeys.create(keys);
    }

    @Test
    void onlyTheControllerOfItsOwnKeysCommandsAWorker() throws IOException {
        Path others = folder.resolve("others");
        WorkerKeys.create(others);
        // This one trusts the right worker, and has a key that the worker does not know.
        Path impostor = Files.createDirectory(folder.resolve("impostor"));
        Files.write(
                impostor.resolve("controller.p12"),
                withKeyOf(others.resolve("controller.p12"), keys.resolve("controller.p12")));

        try (InProcessWorkers workers = new InProcessWorkers(1, keys)) {
            List<CompletableFuture<WorkerPool>> refused = Stream.of(
                            "seed=1", "worker-keys=" + impostor, "worker-keys=" + others)
                    .map(option ->
                            CompletableFuture.supplyAsync(() -> workers.join(option), task -> new Thread(task).start()))
                    .toList();
            assertThatThrownBy(refused.get(0)::join).hasMessageContaining("it wants worker-keys");
            assertThatThrownBy(refused.get(1)::join).hasMessageContaining("cannot be used");
            assertThatThrownBy(refused.get(2)::join).hasMessageContaining("has other keys");
            try (WorkerPool pool = workers.join("worker-keys=" + keys)) {
                assertThat(pool.limits(new Settings(Map.of())).files()).isPositive();
            }
        }
    }

    private static byte[] withKeyOf(Path owner, Path file) throws IOException {
        try {
            char[] password = "pushbench".toCharArray();
            var protection = new KeyStore.PasswordProtection(password);
            var store = KeyStore.getInstance(file.toFile(), password);
            store.setEntry(
                    "own", KeyStore.getInstance(owner.toFile(), password).getEntry("own", protection), protection);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, password);
            return bytes.toByteArray();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    @Test
    void beyondLoopbackNeitherEndOpensASocketWithoutKeys() {
        assertThatThrownBy(() -> new Worker(Workers.address("192.0.2.1:7800"), null, 1, line -> {}))
                .hasMessageContaining("beyond loopback it needs --worker-keys");
        assertThatThrownBy(() -> new Worker(Workers.address("0.0.0.0:7800"), keys, 1, line -> {}))
                .hasMessageContaining("name the one address");
        assertThatThrownBy(() -> WorkerKeys.create(keys)).hasMessageContaining("is there already");
    }

    @Test
    void anotherVersionAndASecondControllerAreRefused() {
        try (InProcessWorkers workers = new InProcessWorkers(1, null)) {
            String address = workers.workers.get(0).address();
            assertThatThrownBy(() -> ChannelLink.join(address, Workers.address(address), null, Duration.ZERO, "0.0.1"))
                    .hasMessageContainingAll(address, Version.full(), "this is 0.0.1");

            try (WorkerPool first = workers.join("seed=1")) {
                assertThatThrownBy(() -> workers.join("seed=2")).hasMessageContaining("working for another controller");
                assertThat(first.compilingMillis()).isPositive();
            }
        }
    }

    @Test
    void aWorkerStopsItsLoadWhenItsControllerGoesAndServesTheNext() throws IOException {
        try (InProcessWorkers workers = new InProcessWorkers(1, null);
                Loops loops = new Loops(1);
                ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            WorkerPool gone = workers.join("seed=1");
            RunSpec spec = Specs.run("scenario=chat transports=ws clients=4 rate=10 duration=1m ping=false");
            Run run = gone.run(spec, Server.reach(server.url(), null), loops, false);
            CompletableFuture<RunResult> result = CompletableFuture.supplyAsync(() -> PlainDriver.drive(run));
            await().until(() -> run.snapshot().deliveries() > 0);
            assertThat(server.connections()).isEqualTo(4);

            gone.close();

            await().atMost(Duration.ofMinutes(1)).until(() -> server.connections() == 0);
            assertThat(result.join().verdict()).isEqualTo(Verdict.INVALID);
            workers.join("worker-wait=30s").close();
        }
    }
}
