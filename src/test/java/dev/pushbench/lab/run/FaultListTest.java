package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault must lead to the message in the server's own log. */
@Timeout(120)
class FaultListTest {
    private static final String BROADCAST = "scenario=broadcast transports=ws rate=50 duration=1s objective=p99=1m";
    private static final Loops LOOPS = new Loops(1);

    @TempDir
    Path folder;

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private static Run run(Server server, int shards, String options) {
        RunSpec spec = Specs.run(BROADCAST, options);
        return new Run(spec, Topology.slices(spec, shards), server, LOOPS, Observer.NONE, false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void eachFaultNamesItsMessageAsTheServerSawIt(int shards) throws IOException {
        Map<Long, String> texts = new ConcurrentHashMap<>();
        Map<Long, Instant> times = new ConcurrentHashMap<>();
        RunResult run;
        try (ScriptedServer server = new ScriptedServer((n, feed) -> {
            texts.put((long) n, feed.text(n));
            times.put((long) n, Instant.now());
            switch (n) {
                case 5, 12 -> {}
                case 9 -> IntStream.of(9, 9, 9).forEach(feed::deliver);
                case 13 -> IntStream.of(13, 12).forEach(feed::deliver);
                case 20 -> feed.deliverCorrupted(n);
                default -> feed.deliver(n);
            }
        })) {
            run = PlainDriver.drive(run(Server.reach(server.url(), null), shards, "clients=2"));
        }

        assertThat(run.faults().first())
                .map(fault -> fault.fault() + " " + fault.sequence() + " at " + fault.client())
                .containsExactly(
                        "lost 5 at 1",
                        "lost 5 at 2",
                        "duplicated 9 at 1",
                        "duplicated 9 at 2",
                        "reordered 12 at 1",
                        "reordered 12 at 2",
                        "corrupted 20 at 1",
                        "corrupted 20 at 2");
        assertThat(run.faults().first()).allSatisfy(fault -> {
            assertThat(fault.stamp()).isEqualTo(texts.get(fault.sequence()).substring(0, 13));
            assertThat(fault.time())
                    .isBetween(
                            times.get(fault.sequence()).minusSeconds(2),
                            times.get(fault.sequence()).plusMillis(2));
            assertThat(fault.publisher()).isEqualTo("3");
        });
        assertThat(run.faults()).isEqualTo(new Faults(8, 0, 1, 0, run.faults().first()));

        Path page = ReportFiles.write(new MadeResult().with(List.of(run)).build(), folder);
        FaultyDelivery first = run.faults().first().get(0);
        assertThat(page).content().contains("1 message lost for everyone; no fault near a reconnect");
        assertThat(Files.readAllLines(folder.resolve("export/faults.csv")))
                .hasSize(9)
                .startsWith(
                        "run,fault,client,topic,publisher,sequence,stamp,time,lost_for,near_reconnect",
                        String.join(
                                ",",
                                run.id(),
                                "lost,1",
                                first.topic(),
                                "3,5",
                                texts.get(5L).substring(0, 13),
                                first.time().toString(),
                                "everyone,false"));
    }

    @Test
    void whatAClientMissedWhileAwayWasLostForSomeNearAReconnect() throws IOException {
        try (ScriptedServer scripted = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            Path file = Files.writeString(folder.resolve("forgetful.yaml"), "url: " + scripted.url() + """

                    ws: /topics/${topic}/ws
                    publish: {http: '/topics/${topic}/messages'}
                    """);
            Faults faults = PlainDriver.drive(run(Specs.server(file), 2, "clients=2 dropping-clients=50% drain=1s"))
                    .faults();

            assertThat(faults.total()).isPositive();
            assertThat(faults).isEqualTo(new Faults(faults.total(), faults.total(), 0, faults.total(), faults.first()));
            assertThat(faults.first())
                    .map(FaultyDelivery::client)
                    .containsOnly(faults.first().get(0).client());
        }
    }

    @Test
    void aResultListsOnlyItsFirstTenThousand() {
        try (ScriptedServer scripted = new ScriptedServer((n, feed) -> {})) {
            Server server = Server.reach(scripted.url(), null);
            RunResult first = PlainDriver.drive(run(server, 1, "clients=12 rate=1000 drain=100ms"));
            RunResult second =
                    PlainDriver.drive(run(server, 1, "clients=1 drain=100ms").following(List.of(first)));

            assertThat(first.faults().total()).isEqualTo(12_000);
            assertThat(first.faults().first())
                    .hasSize(10_000)
                    .isSortedAccordingTo(Comparator.comparing(FaultyDelivery::time));
            assertThat(first.faults().first()).map(FaultyDelivery::sequence).allMatch(sequence -> sequence <= 834);
            assertThat(second.faults()).isEqualTo(new Faults(50, 0, 50, 0, List.of()));
        }
    }
}
