package dev.pushbench.lab.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.PortableTarget;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on three workers, against a server whose faults are known. */
@Timeout(120)
class WorkerAuditTest {
    private static final String COMMON =
            "transports=ws duration=1s poll-interval=50ms objective=p99=1m drain=500ms ping=false";
    private static final ScriptedServer.Script FAULTY = (n, feed) -> {
        switch (n) {
            case 3 -> {}
            case 5 -> List.of(5, 5).forEach(feed::deliver);
            case 7 -> feed.deliverCorrupted(n);
            default -> feed.deliver(n);
        }
    };

    private static Loops loops;
    private static InProcessWorkers workers;
    private static WorkerPool pool;

    @BeforeAll
    static void start() {
        loops = new Loops(1);
        workers = new InProcessWorkers(3, null);
        pool = workers.join("seed=1");
    }

    @AfterAll
    static void stop() {
        pool.close();
        workers.close();
        loops.close();
    }

    private static RunResult onWorkers(WorkerPool those, ScriptedServer.Script script, String options) {
        try (ScriptedServer server = new ScriptedServer(script)) {
            return PlainDriver.drive(
                    those.run(Specs.run(COMMON, options), Server.reach(server.url(), null), loops, false));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scenario=broadcast clients=7 rate=20 topics=3 follow=2 arrivals=poisson transports=sse",
                "scenario=chat clients=5 rate=10 transports=long-poll",
                "scenario=rooms clients=100 room-size=3 rate=4",
                "clients=12 rate=20 mix=[{name: a, size-mix: {50B: 50%, 1KB: 50%}, round-trip: 20ms}, {name: b, scenario: iot, transports: poll}]"
            })
    void theAuditIsThatOfOneProcess(String options) {
        RunResult alone;
        try (ScriptedServer server = new ScriptedServer(FAULTY)) {
            alone = PlainDriver.drive(
                    Run.unmeasured(Specs.run(COMMON, options), Server.reach(server.url(), null), loops));
        }

        RunResult shared = onWorkers(pool, FAULTY, options);

        assertThat(alone.delivery().lost()).isPositive();
        assertThat(shared.reasons()).isEqualTo(alone.reasons());
        assertThat(Stream.of(shared, alone)
                        .map(run -> List.of(
                                run.delivery().expected(),
                                run.delivery().received(),
                                run.publishes(),
                                run.faults().lostForEveryone(),
                                run.latencyMs().count(),
                                run.judgedGroups().stream()
                                        .map(group -> group.delivery().lost())
                                        .toList()))
                        .distinct())
                .hasSize(1);
        assertThat(shared.workers()).hasSize(3).allSatisfy(worker -> {
            assertThat(worker.clients()).isPositive();
            assertThat(worker.clockErrorMicros()).isZero();
        });
        assertThat(shared.workers().stream().mapToInt(WorkerResult::clients).sum())
                .isEqualTo(shared.clients());
    }

    @Test
    void clientsThatComeAndGoAccuseNoCorrectServer() {
        RunResult run = onWorkers(
                pool, (n, feed) -> feed.deliver(n), "scenario=chat clients=6 rate=10 stay=700ms duration=2s drain=30s");

        assertThat(run.reasons()).isEmpty();
        assertThat(run.connectMs().count()).isGreaterThan(6);
        assertThat(run.delivery().received())
                .isEqualTo(run.delivery().expected())
                .isPositive();
    }

    @Test
    void aWorkerUsesTheControllersFilesAndNeverRunsItsCommand(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("users.csv"), "room\nattic\n");
        Path template = Files.writeString(folder.resolve("line.txt"), "hello ${stamp}");
        Path mark = folder.resolve("ran");
        List<String> sent = new CopyOnWriteArrayList<>();
        try (ScriptedServer scripted = new ScriptedServer((n, feed) -> {
            sent.add(feed.text(n));
            feed.deliver(n);
        })) {
            Path file = Files.writeString(folder.resolve("own.yaml"), """
                    url: %s
                    users: users.csv
                    command: [touch, '%s']
                    env: {KEY: '${env.SERVERS_OWN}'}
                    sse: /topics/${user.room}-${env.SUFFIX}/sse
                    publish: {http: '/topics/${user.room}-${env.SUFFIX}/messages'}
                    """.formatted(scripted.url(), mark));
            Target target = TargetFile.read(file, Map.of("SUFFIX", "loft", "SERVERS_OWN", "hush"));
            Server server = new Server(
                    target,
                    Variables.NONE,
                    List.of(),
                    Server.reach(scripted.url(), null).actuator(),
                    null);
            RunSpec spec = Specs.run(COMMON, "scenario=broadcast transports=sse clients=3 rate=5 template=" + template);

            assertThat(PlainDriver.drive(pool.run(spec, server, loops, false))
                            .delivery()
                            .received())
                    .isEqualTo(15);
            assertThat(sent).isNotEmpty().allMatch(text -> text.startsWith("hello ~"));
            assertThat(mark).doesNotExist();
            assertThat(PortableTarget.of(target, Variables.NONE).environment()).containsOnlyKeys("SUFFIX");
        }
    }

    @Test
    void whatAWorkerSendsBackDoesNotGrowWithItsMessagesOrItsRooms() {
        assertThat(bytesSentBack("clients=900 rate=10")).isLessThan(3 * bytesSentBack("clients=150 rate=2"));
    }

    private static long bytesSentBack(String options) {
        LongAdder bytes = new LongAdder();
        List<WorkerLink> counted = pool.links.stream()
                .<WorkerLink>map(link -> new SimulatedLink(link.name()) {
                    @Override
                    public <A> CompletableFuture<A> ask(Request<A> request) {
                        return link.ask(request).whenComplete((answer, failure) -> {
                            if (request instanceof Request.Report || request instanceof Request.Settle) {
                                // A histogram is bounded by its range, and fills up with the first thousands.
                                bytes.add(new String(Messages.value(answer), UTF_8)
                                        .replaceAll("HIST[^\"]*", "")
                                        .length());
                            }
                        });
                    }
                })
                .toList();
        RunResult run = onWorkers(
                new WorkerPool(counted, List.of()),
                (n, feed) -> feed.deliver(n),
                "scenario=rooms room-size=2 drain=30s " + options);
        assertThat(run.delivery().received())
                .isEqualTo(run.delivery().expected())
                .isPositive();
        return bytes.sum();
    }
}
