package dev.pushbench.lab.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.Aioquic;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lab's WebTransport clients, and one of another maker, against the real service in its own process. */
@Timeout(120)
class WebTransportRunIT {
    private static final String BRIEF =
            "transports=webtransport scenario=broadcast clients=3 rate=20 duration=500ms objective=p99=1m server-jvm=-XX:TieredStopAtLevel=1";

    @TempDir
    static Path folder;

    private static Server service;
    private static Loops loops;

    @BeforeAll
    static void start() {
        RunSpec spec = Specs.run(BRIEF);
        service = new ServerLauncher(Cores.unpinned(), folder, List.of(spec)).start(spec.serverSettings());
        loops = new Loops(2);
    }

    @AfterAll
    static void stop() {
        service.close();
        loops.close();
    }

    private static RunResult audit(RunSpec spec) {
        RunResult run = PlainDriver.drive(Run.measured(spec, service, loops, Observer.NONE));
        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.PASS);
        assertThat(run.delivery().received())
                .isEqualTo(run.delivery().expected())
                .isPositive();
        assertThat(run.delivery().duplicated()).isZero();
        return run;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scenario=chat payload=json size=600KB clients=2 rate=4",
                "transports=webtransport-streams clients=1 rate=12000 duration=1s",
                "transports=webtransport-datagrams scenario=chat size=1100B",
                "transports=webtransport-datagrams payload=json size=880B",
                "scenario=echo"
            })
    void everyMessageArrives(String options) {
        audit(Specs.run(BRIEF, options));
    }

    @Test
    void clientsThatArriveUnderLoadAreEchoed() {
        audit(Specs.run(BRIEF.replace(" rate=20", ""), "scenario=connections transports=webtransport-streams"));
    }

    @Test
    void theWireHasEachPacketsHeaders() {
        RunResult run = audit(Specs.run(BRIEF, "transports=webtransport-datagrams size=100B rate=10 duration=1s"));

        // The envelope is about 28 bytes, QUIC's header and tag 38 or more, and the clients acknowledge.
        assertThat(run.wire().bytesToClients()).isBetween(30 * 160L, 30 * 300L);
        assertThat(run.wire().bytesFromClients()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"webtransport", "webtransport-streams"})
    void clientsThatAreCutOffResumeWithNoLossOrCopy(String transport) {
        RunResult run = audit(Specs.run(
                BRIEF,
                "transports=" + transport,
                "rate=100 duration=1s size=3KB round-trip=20ms storm-at=400ms reconnect-delay=50ms"));

        assertThat(run.recovery().reconnects()).isEqualTo(3);
        assertThat(run.latencyMs().p50()).isGreaterThanOrEqualTo(10);
    }

    @Test
    void eachTransportOfAMixIsHeldToItsOwnPromise() {
        RunResult run = audit(Specs.run(
                BRIEF.replace(
                        "transports=webtransport",
                        "transport-mix=ws:34%,webtransport-streams:33%,webtransport-datagrams:33%"),
                "scenario=chat"));

        assertThat(run.groups())
                .extracting(
                        GroupResult::transport,
                        group -> group.objective().loss(),
                        group -> group.objective().reordering())
                .containsExactly(
                        tuple("ws", 0.0, 0.0),
                        tuple("webtransport-streams", 0.0, 1.0),
                        tuple("webtransport-datagrams", 1.0, 1.0));
    }

    @Test
    void aMessageThatTheServerCannotFitFailsTheRunWithTheLimit() {
        RunSpec spec = Specs.run(BRIEF, "transports=webtransport-datagrams size=2KB clients=1 reconnect=false");

        RunResult run = PlainDriver.drive(Run.measured(spec, service, loops, Observer.NONE));

        assertThat(run.verdict()).isNotEqualTo(Verdict.PASS);
        assertThat(run.reasons()).anyMatch(reason -> reason.contains("too-large") && reason.contains("limit"));
    }

    @Test
    void checkTriesItWhereItIsSwitchedOn() {
        List<String> lines = new CopyOnWriteArrayList<>();

        assertThat(Check.passes(service, Duration.ofSeconds(10), lines::add))
                .as("%s", lines)
                .isTrue();
        assertThat(lines).contains("webtransport ok", "webtransport-streams ok", "webtransport-datagrams echo ok");
    }

    @ParameterizedTest
    @CsvSource({"stream,notices", "streams,stream", "datagrams,datagram"})
    void aioquicPublishesInEachWayAndGetsEverything(String delivery, String carrier)
            throws IOException, InterruptedException {
        Aioquic.require();
        List<String> command = new ArrayList<>(Aioquic.command("webtransport_client.py"));
        command.addAll(List.of(service.url().toString().replaceFirst("/$", ""), delivery, "20"));

        Process client = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> lines = client.inputReader(UTF_8).lines().toList();

        assertThat(client.waitFor()).as("%s", lines).isZero();
        assertThat(lines)
                .containsExactlyInAnyOrderElementsOf(Stream.of("line", "stream", "datagram")
                        .flatMap(way -> IntStream.range(0, 20).mapToObj(n -> carrier + " " + way + "-" + n))
                        .toList());
    }
}
