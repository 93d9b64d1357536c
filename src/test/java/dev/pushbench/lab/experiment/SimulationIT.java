package dev.pushbench.lab.experiment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.GuardedServer;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.netns.Namespaces;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.MeasuredPath;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.rtc.Isolation;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulation in a JVM of its own, as users run it. */
@Timeout(400)
class SimulationIT {
    private static final String BRIEF =
            "scenario=broadcast transports=ws clients=3 duration=1s warm-up=0s idle=0s after=0s objective=p99=1m";
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    private final List<ProcessHandle> started = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        started.stream()
                .flatMap(process -> Stream.concat(process.descendants(), Stream.of(process)))
                .forEach(ProcessHandle::destroyForcibly);
    }

    private Path out() {
        return folder.resolve("my results");
    }

    private Process start(String... options) throws IOException {
        return start(Specs.options(options).with(Options.OUT, out().toString()), List.of(), "console.txt");
    }

    private Process start(Options options, List<String> jvmFlags, String console) throws IOException {
        Process process = GatlingFork.command(options, jvmFlags, folder)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(console).toFile())
                .start();
        started.add(process.toHandle());
        return process;
    }

    private void runToExit(int exitCode, String... options) throws IOException, InterruptedException {
        int actual = start(options).waitFor();
        assertThat(actual).as(console()).isEqualTo(exitCode);
    }

    private String console() throws IOException {
        return Files.readString(folder.resolve("console.txt"));
    }

    @Test
    void fiveHundredClientsLoseNothingOnAnyTransport() throws Exception {
        runToExit(0, BRIEF, "transports=ws,sse,long-poll,poll clients=500 rate=200 duration=2s warm-up=2s idle=600ms");

        Result result = ResultFile.read(out());
        assertThat(result.complete()).isTrue();
        assertThat(result.runs()).hasSize(4).allSatisfy(run -> {
            assertThat(run.delivery()).isEqualTo(new Delivery(200_000, 200_000, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(run.server().cpuMicrosPerDelivery()).isPositive();
            assertThat(run.server().heapBytes())
                    .isPositive()
                    .isLessThan(run.server().residentBytes());
            assertThat(run.server().messagesPerWrite()).isGreaterThan(0.99);
            assertThat(run.idlePingMs().count()).isPositive();
            assertThat(run.wire().connections()).isEqualTo(501);
            assertThat(run.phases())
                    .extracting(PhaseSpan::phase)
                    .containsExactly("connect", "warm-up", "idle", "load", "drain", "after");
        });
        assertThat(console()).containsPattern("\n  long-poll +500 .* pass\n");
        assertThat(out().resolve("report.html")).isNotEmptyFile();
    }

    @Test
    void aPlanThatLosesAWorkerStopsAndResumesWithThatRun() throws Exception {
        AtomicReference<Process> victimsParent = new AtomicReference<>();
        ScriptedServer.Script killsAWorker = (n, feed) -> {
            Optional.ofNullable(victimsParent.getAndSet(null))
                    .flatMap(parent -> parent.children().findFirst())
                    .ifPresent(ProcessHandle::destroyForcibly);
            feed.deliver(n);
        };
        try (ScriptedServer server = new ScriptedServer(killsAWorker)) {
            String plan = BRIEF + " workers=2 rate=10 url=" + server.url();
            Process first = start(plan);
            victimsParent.set(first);

            assertThat(first.waitFor()).as(console()).isOne();
            assertThat(console()).containsPattern("worker [12] was lost").contains("To resume it");
            assertThat(ResultFile.read(out()).runs())
                    .extracting(RunResult::verdict)
                    .containsExactly(Verdict.INVALID);

            runToExit(0, plan);
            assertThat(ResultFile.read(out()).runs()).singleElement().satisfies(run -> {
                assertThat(run.delivery().received()).isEqualTo(30);
                assertThat(run.workers()).extracting(WorkerResult::clients).containsExactly(2, 1);
            });
            assertThat(out().resolve("report.html")).content().contains("Clock error");
        }
    }

    @Test
    void aMixRunsFromItsPlanToItsReport() throws Exception {
        Files.writeString(folder.resolve("line.json"), "{\n  \"text\": \"é \\\"${stamp}\\\"\"\n}\n");
        Path plan = Files.writeString(folder.resolve("shop.yaml"), """
                clients: 100
                rate: 10/s
                stay: 1s
                mix:
                  - {name: prices, share: 80%, transport-mix: {ws: 50%, long-poll: 25%, poll: 25%}, topics: 4, follow: 2}
                  - {name: support, scenario: rooms, transports: sse, room-sizes: {2: 70%, 6: 30%}, template: line.json}
                """);

        runToExit(0, "plan=" + plan, "duration=4s warm-up=1s idle=0s after=0s objective=p99=1m fail-on=objective");

        assertThat(ResultFile.read(out()).runs().get(0).groups()).hasSize(2).allSatisfy(group -> {
            assertThat(group.joined()).isGreaterThan(group.clients());
            assertThat(group.delivery().received())
                    .isPositive()
                    .isEqualTo(group.delivery().expected());
        });
        assertThat(console()).containsPattern("\n    prices +80 .* pass\n      ws +40 .* pass\n");
        assertThat(out().resolve("report.html")).content().contains("prices on long-poll", "rooms on sse");
    }

    /** A search's figures have the longer way, since its step is a process of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"clients=3", "search=3..6"})
    void aRunCanBeWatchedAndItsPageEndsWithIt(String size) throws Exception {
        try (ScriptedServer server = new ScriptedServer(
                (n, feed) -> IntStream.of(n).filter(kept -> kept != 5).forEach(feed::deliver))) {
            Process simulation =
                    start(BRIEF.replace(" clients=3", ""), size, "duration=3m rate=20 live=true url=" + server.url());
            Matcher url = Pattern.compile("http://\\S+/metrics").matcher("");
            await().atMost(PATIENCE).until(() -> url.reset(console()).find());

            await().atMost(PATIENCE).untilAsserted(() -> {
                try (InputStream metrics = URI.create(url.group()).toURL().openStream()) {
                    assertThat(new String(metrics.readAllBytes(), UTF_8))
                            .containsPattern("_faults\\{.*kind=\"missing\"} 3\n")
                            .containsPattern("_clients\\{.*run=\"broadcast ws x3 #1\".*} 3\n")
                            .containsPattern("_deliveries_per_second\\{.*} [1-9]")
                            .contains("phase=\"load\"} 1", "_latency_p99_seconds{");
                }
            });
            List<ProcessHandle> children = simulation.descendants().toList();
            started.addAll(children);
            simulation.destroyForcibly();
            await().atMost(PATIENCE)
                    .until(() -> children.stream()
                            .allMatch(child -> child.info().command().isEmpty()));
        }
    }

    @Test
    void everyProtocolRecoversFromLostPacketsInItsOwnWay() throws Exception {
        Namespaces.assume();
        List<String> transports = Stream.of("ws", "webtransport-streams", "webrtc")
                .filter(name -> !name.equals("webrtc") || Isolation.allowsWebRtc())
                .toList();

        runToExit(
                0,
                BRIEF,
                "transports=" + String.join(",", transports),
                "clients=10 rate=100 packet-loss=5% round-trip=40ms tcp-congestion=reno");

        assertThat(ResultFile.read(out()).runs()).hasSameSizeAs(transports).allSatisfy(run -> {
            MeasuredPath path = run.hardship().path();
            assertThat(run.delivery().received()).isEqualTo(1000);
            assertThat(path.dropped()).isPositive().isLessThan(path.packets() / 5);
            assertThat(path.congestionControl())
                    .isEqualTo(Map.of("ws", "reno", "webrtc", "sctp").getOrDefault(run.transport(), "cubic"));
            assertThat(run.latencyMs().decode().getMinValue())
                    .as("half a round trip")
                    .isGreaterThan(19_900);
            assertThat(run.latencyMs().max()).as("a packet that was sent again").isGreaterThan(59);
        });
        assertThat(console()).contains("5% packet loss", " dropped ").containsOnlyOnce("Saving to");
        assertThat(out().resolve("report.html")).content().contains("Congestion control", "Late or lost");
    }

    @Test
    void aDryRunEndsWithNoResult() throws Exception {
        runToExit(0, BRIEF, "dry-run=true");

        assertThat(console()).contains("broadcast ws x3 #1", "Nothing was run.");
        assertThat(out()).doesNotExist();
    }

    @Test
    void clientsArriveInGrowingWavesAndLeave() throws Exception {
        runToExit(
                0,
                BRIEF,
                "scenario=connections,echo clients=6 wave=2 wave-growth=2 wave-every=3s hold=2s rate=3 grow-by=100KB");

        List<RunResult> runs = ResultFile.read(out()).runs();
        assertThat(runs.get(0).delivery().received()).isEqualTo(2 + 4 + 6);
        assertThat(runs.get(0).latencyMs().max())
                .as("latency includes the handshake")
                .isGreaterThanOrEqualTo(runs.get(0).connectMs().max());
        assertThat(runs.get(0).wire().connectionsOpened()).isEqualTo(12);
        assertThat(runs.get(0).wire().connections()).isLessThan(12);
        assertThat(runs.get(1).delivery().received()).isEqualTo(18);
        assertThat(runs.get(1).wire().bytesToClients()).isGreaterThan(6 * 300 * 1024);
    }

    @ParameterizedTest
    @CsvSource({"fail-on=delivery, 2", "objective.duplicates=1%, 0"})
    void oneDuplicateFailsTheBuildUnlessThePlanAllowsIt(String option, int exitCode) throws Exception {
        try (ScriptedServer server = new ScriptedServer(
                (n, feed) -> IntStream.range(0, n == 7 ? 2 : 1).forEach(copy -> feed.deliver(n)))) {
            runToExit(exitCode, BRIEF, "url=" + server.url(), option);
        }

        assertThat(ResultFile.read(out()).runs().get(0).delivery().duplicated()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "clients=lots, option clients: 'lots'",
        "url=http://127.0.0.1:PORT, cannot reach http://127.0.0.1:",
        "server-cores=999, server-cores is 999"
    })
    void aMistakeStopsItWithOneLine(String option, String cause) throws Exception {
        // A bound socket that does not listen keeps the port ours, and refuses connections.
        try (Socket closedPort = new Socket()) {
            closedPort.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            runToExit(1, BRIEF, option.replace("PORT", String.valueOf(closedPort.getLocalPort())));
        }

        assertThat(console().lines().toList()).last().asString().startsWith("pushbench: " + cause);
        assertThat(console()).doesNotContain("Exception");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Process.destroy runs no shutdown hook there")
    void anInterruptedPlanLeavesNoProcessAndResumes() throws Exception {
        String[] plan = {BRIEF, "transports=ws,sse,long-poll duration=2s"};
        Process first = start(plan);
        await().atMost(PATIENCE).until(() -> console().contains("sse x3 #1 ..."));
        List<ProcessHandle> servers = first.descendants().toList();

        first.destroy();
        first.waitFor();

        assertThat(servers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        Result interrupted = ResultFile.read(out());
        assertThat(interrupted.complete()).isFalse();
        assertThat(console()).contains("To resume it:");

        runToExit(0, plan);

        Result resumed = ResultFile.read(out());
        assertThat(resumed.runs())
                .startsWith(interrupted.runs().get(0))
                .extracting(RunResult::transport)
                .containsExactly("ws", "sse", "long-poll");
        assertThat(resumed.complete()).isTrue();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Process.destroy runs no shutdown hook there")
    void aPlanThatIsInterruptedWhileItsServerStartsLeavesNoProcess() throws Exception {
        Process plan = start(BRIEF);
        List<ProcessHandle> serverAndWatchdog =
                await().atMost(PATIENCE).until(() -> plan.children().toList(), children -> children.size() == 2);

        plan.destroy();
        plan.waitFor();

        assertThat(serverAndWatchdog).noneMatch(ProcessHandle::isAlive);
        assertThat(ResultFile.read(out()).error()).isEqualTo("it was interrupted");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theOptimizingCompilerYieldsToTheClients() throws Exception {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            Process plan = start(
                    Specs.options(BRIEF, "duration=5m url=" + server.url()),
                    List.of("-XX:TieredStopAtLevel=4"),
                    "console.txt");

            await().atMost(PATIENCE).untilAsserted(() -> {
                assertThat(nicenessOf("C2 Compiler", plan)).anyMatch(nice -> nice >= 10);
                assertThat(nicenessOf("lab-client", plan))
                        .containsOnly(nicenessOf("java", plan).get(0));
            });
        }
    }

    private static List<Integer> nicenessOf(String threadName, Process process) {
        List<Integer> found = new ArrayList<>();
        for (File thread : new File("/proc/" + process.pid() + "/task").listFiles()) {
            try {
                String[] nameAndFields =
                        Files.readString(thread.toPath().resolve("stat")).split("\\) ", 2);
                if (nameAndFields[0].contains("(" + threadName)) {
                    found.add(Integer.valueOf(nameAndFields[1].split(" ", -1)[16]));
                }
            } catch (IOException ended) {
                // Threads come and go.
            }
        }
        return found;
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Process.destroy runs no shutdown hook there")
    void aFolderInUseIsRefusedAndAnInterruptedFirstRunLeavesItToResume() throws Exception {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            Options plan = Specs.options(BRIEF, "duration=2m url=" + server.url());
            Process first = start(plan, List.of(), "console.txt");
            await().atMost(PATIENCE).until(() -> console().contains("ws x3 #1 ..."));
            Path results = folder.resolve("results").toFile().listFiles()[0].toPath();

            assertThat(start(plan.with(Options.OUT, results.toString()), List.of(), "second.txt")
                            .waitFor())
                    .isEqualTo(1);
            assertThat(folder.resolve("second.txt")).content().contains("another plan is running in " + results);

            first.destroy();
            first.waitFor();
            assertThat(ResultFile.read(results).error()).isEqualTo("it was interrupted");
            assertThat(console()).contains("stopped before its first run had ended", "To resume it:");
        }
    }

    @Test
    void aHostMayHaveAnUnderscore() throws Exception {
        Path hosts = Files.writeString(folder.resolve("hosts"), "::1 push_server\n127.0.0.1 push_server localhost\n");
        Path file = Files.writeString(folder.resolve("mine.yaml"), """
                url: http://push_server:${port}
                protocol: pushbench
                command: ${pushbench} --server.address=127.0.0.1 --server.port=${port}
                ready: /actuator/health
                prometheus: /actuator/prometheus
                """);
        Options plan = Specs.options(BRIEF, "targets=" + file).with(Options.OUT, out().toString());

        int exitCode = start(plan, List.of("-Djdk.net.hosts.file=" + hosts), "console.txt")
                .waitFor();

        assertThat(exitCode).as(console()).isZero();
        assertThat(ResultFile.read(out()).runs().get(0).server().messagesPerWrite())
                .as("a figure from its meters")
                .isPositive();
    }

    @Test
    void aReportThatCannotBeWrittenFailsThePlanAndKeepsItsResult() throws Exception {
        Files.createFile(Files.createDirectory(out()).resolve("export"));
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            runToExit(1, BRIEF, "url=" + server.url());
        }

        assertThat(ResultFile.read(out()).complete()).isTrue();
        assertThat(console()).containsOnlyOnce("the report is incomplete").containsPattern("\n  ws +3 .* pass\n");
    }

    @Test
    void theServerEndsEvenIfTheSimulationIsKilled() throws Exception {
        Process simulation = start(BRIEF, "duration=2m");
        await().atMost(PATIENCE).until(() -> console().contains("ws x3 #1 ..."));
        assertKillingLeavesNoProcess(simulation);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "The command is that of a Unix shell.")
    void aTargetsProcessesAndFilesGoEvenIfTheSimulationIsKilled() throws Exception {
        Files.writeString(folder.resolve("mine.yaml"), """
                url: http://127.0.0.1:${port}
                protocol: pushbench
                processes:
                  first:
                    command: [sh, -c, 'echo "$0" >scratch.txt; sleep 300 & wait', '${scratch}']
                  second: sh -c 'touch started; exec sleep 300'
                """);
        Process simulation = start(BRIEF, "targets=mine.yaml");
        await().atMost(PATIENCE)
                .until(() -> Files.exists(folder.resolve("started"))
                        && simulation.descendants().count() == 4);
        Path scratch = Path.of(Files.readString(folder.resolve("scratch.txt")).strip());
        assertThat(scratch).isDirectory();

        assertKillingLeavesNoProcess(simulation);

        assertThat(scratch).doesNotExist();
    }

    private void assertKillingLeavesNoProcess(Process simulation) {
        List<ProcessHandle> servers = simulation.descendants().toList();
        started.addAll(servers);

        simulation.destroyForcibly();

        assertThat(servers).isNotEmpty();
        // An orphan that nobody reaps counts as alive, but has no command any more.
        await().atMost(PATIENCE)
                .until(() -> servers.stream()
                        .noneMatch(server ->
                                server.isAlive() && server.info().command().isPresent()));
    }

    @Test
    void aSearchForksItsStepsAndFindsWhereTheServerGivesOut() throws Exception {
        // A chat of n clients at one message each publishes n, and this server drops all but the first two.
        try (ScriptedServer server = new ScriptedServer(
                (n, feed) -> IntStream.of(n).filter(first -> first < 2).forEach(feed::deliver))) {
            runToExit(
                    0,
                    "scenario=chat transports=ws rate=1 duration=1s warm-up=0s idle=0s objective=p99=1m search=2..8 url="
                            + server.url());
        }

        Result result = ResultFile.read(out());
        assertThat(result.runs()).extracting(RunResult::clients).containsExactly(2, 4, 3, 2);
        assertThat(result.capacities())
                .singleElement()
                .extracting(Capacity::clients, Capacity::atLeast)
                .containsExactly(2, false);
    }

    @Test
    void aPlanMeasuresAnotherServerBesidePushbenchAndWritesNoSecret() throws Exception {
        try (GuardedServer server = new GuardedServer(n -> n == 2)) {
            server.describe(folder);
            Path plan = Files.writeString(folder.resolve("both.yaml"), "targets: [pushbench, guarded.yaml]");

            runToExit(2, BRIEF, "transports=sse,poll rate=10", "plan=" + plan);
        }

        assertThat(ResultFile.read(out()).runs())
                .extracting(run -> run.target() + " " + run.transport() + " "
                        + run.delivery().received())
                .containsExactly("pushbench sse 30", "pushbench poll 30", "guarded sse 27");
        assertThat(console()).containsPattern("guarded/poll +n/a").contains("CPU cores: node-1", "denied ***");
        assertThat(Files.readString(out().resolve("report.html"))).contains("everything", "2.1", "node-2");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile).filter(file -> !file.endsWith("users.csv")))
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("s3cret"));
        }
    }
}
