package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.Vital;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Distant and bad clients against the real server, which keeps 100 messages of each topic. */
@Timeout(180)
class HardshipIT {
    private static final String BROADCAST = "scenario=broadcast clients=10 rate=20 duration=2s ping=false"
            + " poll-interval=50ms objective=p99=1m retention=100 server-cores=1";
    private static final String TRANSPORTS = "transports=ws,sse,long-poll,poll";
    private static final Loops LOOPS = new Loops(1);

    @TempDir
    static Path folder;

    private static Server server;

    @BeforeAll
    static void start() {
        server = launch(Specs.run(BROADCAST, "vitals-every=1s server-jvm=-Xmx256m -XX:TieredStopAtLevel=1"), folder);
    }

    @AfterAll
    static void stop() {
        server.close();
        LOOPS.close();
    }

    private static Server launch(RunSpec spec, Path logs) {
        return new ServerLauncher(Cores.unpinned(), logs, List.of(spec)).start(spec.serverSettings());
    }

    private static RunResult measure(Server on, RunSpec spec) {
        return PlainDriver.drive(Run.measured(spec, on, LOOPS, Observer.NONE));
    }

    /** One run for each transport, all at once. */
    private static List<RunResult> measureEach(String options) {
        List<CompletableFuture<RunResult>> runs =
                Specs.plan("idle=0s after=0s", BROADCAST, TRANSPORTS, options).runs().stream()
                        .map(spec -> CompletableFuture.supplyAsync(
                                () -> measure(server, spec), work -> new Thread(work).start()))
                        .toList();
        return runs.stream().map(CompletableFuture::join).toList();
    }

    private static Delivery whole(long messages) {
        return new Delivery(messages, messages, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    private static double leastMillis(Latency latency) {
        return latency.decode().getMinValue() / 1000.0;
    }

    @Test
    void anAddedRoundTripIsMeasuredAsSuch() {
        List<RunResult> runs = measureEach("transports=ws,sse round-trip=100ms ping=true");

        assertThat(runs).allSatisfy(run -> {
            assertThat(run.delivery()).isEqualTo(whole(400));
            assertThat(run.hardship().distance()).isEqualTo(new Distance(100, 0, null));
            assertThat(leastMillis(run.latencyMs())).as("one way").isBetween(49.9, 60.0);
            assertThat(run.connectMs().p50()).as("TCP, then a request").isGreaterThan(199);
            assertThat(leastMillis(run.loadPingMs())).as("ping").isBetween(99.9, 120.0);
        });
    }

    @Test
    void probesLeaveNoQueueOnANarrowLine() {
        RunResult run = measureEach("transports=ws clients=1 size=200KB rate=1/2s bandwidth=1Mbit/s")
                .get(0);

        assertThat(run.delivery()).isEqualTo(whole(1));
        assertThat(run.wire().bytesToClients()).as("the one message alone").isLessThan(300 * 1024);
    }

    @Test
    void badClientsAreKeptApartAndCatchUp() {
        List<RunResult> runs = measureEach(
                "size=2KB slow-clients=10% stalled-clients=20% dropping-clients=30% drop-every=1s reconnect-delay=100ms");

        assertThat(runs).allSatisfy(run -> {
            assertThat(run.reasons()).isEmpty();
            assertThat(run.delivery()).isEqualTo(whole(160));
            assertThat(run.latencyMs().count()).isEqualTo(160);
            assertThat(run.badClients())
                    .extracting(BadClients::delivery)
                    .containsExactly(whole(40), whole(80), whole(120));
            assertThat(run.badClients().get(0).latencyMs().max()).as("slow").isGreaterThan(1000);
            assertThat(run.badClients().get(1).latencyMs().max()).as("stalled").isGreaterThan(1500);
            assertThat(run.badClients()).allMatch(bad -> bad.catchUpMs().missing() == 0);
        });
        assertThat(runs.get(0).recovery().breaks()).isPositive();
        assertThat(report(runs)).contains("4 healthy", "2 stalled", "Of the 960 messages for bad clients, all arrived");
    }

    @Test
    void aStalledClientThatFallsOutOfTheHistoryIsToldAndFailsNobody() {
        RunResult run = measureEach("transports=long-poll clients=2 rate=100 stalled-clients=50%")
                .get(0);

        assertThat(run.badClients().get(0).delivery().announced()).isPositive();
        assertThat(run.badClients().get(0).faults(new Objective("p99", 1, 0, 0, 0)))
                .isEmpty();
        assertThat(run.reasons()).noneMatch(reason -> reason.contains("stalled"));
    }

    @Test
    void aStormLosesNothing() {
        List<RunResult> runs = measureEach("storm-at=500ms duration=1s reconnect-delay=200ms");

        assertThat(runs).allSatisfy(run -> {
            assertThat(run.delivery()).isEqualTo(whole(200));
            assertThat(run.hardship().stormMs().count()).isEqualTo(10);
        });
        assertThat(runs.get(0).wire().connectionsOpened()).isEqualTo(21);
        assertThat(leastMillis(runs.get(0).hardship().stormMs())).isGreaterThan(99);
    }

    /** A poll for one message at a time gets ten a second at that distance, of the fifty that are published. */
    @Test
    void vitalsShowABacklogInTheServerAndTrends() {
        RunResult run = measureEach("transports=long-poll clients=2 rate=50 duration=3s drain=100ms round-trip=100ms"
                        + " poll-limit=1 vitals-every=250ms gc-every=1s")
                .get(0);

        // Replies still flow while the two counters are read. Without the limit it would be five.
        assertThat(run.server().messagesPerWrite()).isBetween(0.9, 1.1);
        assertThat(Vital.SERVER_BACKLOG.peak(List.of(run)).orElseThrow()).isBetween(30.0, 150.0);
        assertThat(Vital.values()).allMatch(vital -> !vital.readings(run).isEmpty());
        assertThat(report(List.of(run))).contains("Messages waiting in the server");
        assertThat(folder.resolve("export/vitals.csv")).content().contains("heap_after_gc_mb");
    }

    @Test
    void aServerWithoutDirectMemoryIsAResult(@TempDir Path logs) {
        RunSpec spec = Specs.run(
                BROADCAST,
                "transports=sse engines=reactor clients=5 stalled-clients=80% size=256KB rate=50 duration=30s drain=100ms",
                "server-jvm=-Xmx256m -XX:MaxDirectMemorySize=24m -XX:TieredStopAtLevel=1");
        try (Server small = launch(spec, logs)) {
            RunResult run = measure(small, spec);

            assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
            assertThat(run.server().exit()).startsWith("ran out of memory for direct buffers");
        }
    }

    private static String report(List<RunResult> runs) {
        try {
            return Files.readString(
                    ReportFiles.write(new MadeResult().with(runs).build(), folder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
