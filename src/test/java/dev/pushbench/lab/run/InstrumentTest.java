package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Topology;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lab against a server whose faults are known. */
@Timeout(120)
class InstrumentTest {
    private static final String BROADCAST =
            "scenario=broadcast clients=3 rate=50 duration=1s poll-interval=50ms objective=p99=1m";
    private static final Loops LOOPS = new Loops(2);

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private static RunResult measure(ScriptedServer.Script script, String... options) {
        return measure(1, script, options);
    }

    private static RunResult measure(int shards, ScriptedServer.Script script, String... options) {
        RunSpec spec = Specs.run(options);
        try (ScriptedServer server = new ScriptedServer(script)) {
            return Watched.drive(new Run(
                    spec, Topology.slices(spec, shards), Server.reach(server.url(), null), LOOPS, Observer.NONE, true));
        }
    }

    static Stream<Arguments> transportsAndShards() {
        return Specs.basicTransports().stream()
                .flatMap(transport -> Stream.of(Arguments.of(transport, 1), Arguments.of(transport, 3)));
    }

    private static void faithful(int n, ScriptedServer.Feed feed) {
        feed.deliver(n);
    }

    @ParameterizedTest
    @MethodSource("transportsAndShards")
    void countsEveryKindOfFaultExactly(Transport transport, int shards) {
        RunResult run = measure(
                shards,
                (n, feed) -> {
                    switch (n) {
                        case 5, 6, 17, 12, 30, 49 -> {}
                        case 9 -> IntStream.of(9, 9, 9).forEach(feed::deliver);
                        case 13 -> IntStream.of(13, 12).forEach(feed::deliver);
                        case 20 -> feed.deliverCorrupted(n);
                        case 31 -> feed.announceGap(2);
                        default -> feed.deliver(n);
                    }
                },
                BROADCAST,
                "transports=" + transport.label());

        assertThat(run.delivery()).isEqualTo(new Delivery(150, 132, 18, 6, 3, 3, 0, 9, 6, 3));
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(run.reasons()).containsExactly("18 lost", "6 duplicated", "3 reordered", "3 corrupted");
        assertThat(run.latencyMs().p50()).isNotNull();
        assertThat(run.latencyMs().p99()).as("p99 falls among the lost").isNull();
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void passesAFaithfulChatAndInventsNoFigures(Transport transport) {
        RunResult run =
                measure(InstrumentTest::faithful, BROADCAST, "scenario=chat rate=10 transports=" + transport.label());

        assertThat(run.delivery()).isEqualTo(new Delivery(90, 90, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.wire().connections()).isEqualTo(transport == Transport.WS ? 3 : 6);
        assertThat(run.loadPingMs()).isNull();
        assertThat(run.server().cpuMicrosPerDelivery()).isNull();
        assertThat(run.server().residentBytes()).isNull();
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void reportsAKnownDelay(Transport transport) {
        RunResult run = measure(
                (n, feed) -> feed.deliverAfter(Duration.ofMillis(800), n),
                BROADCAST,
                "transports=" + transport.label());

        assertThat(run.delivery().lost()).isZero();
        assertThat(run.latencyMs().decode().getMinValue()).isGreaterThanOrEqualTo(799_000);
        // The quickest message shows what the lab adds to every one, and a busy machine cannot move it far.
        assertThat(run.latencyMs().decode().getMinValue()).isLessThan(830_000);
        assertThat(run.latencyMs().p50()).isBetween(800.0, 900.0);
        assertThat(run.generator().netLatencyMs().p50())
                .isBetween(770.0, run.latencyMs().p50());
    }

    @ParameterizedTest
    @MethodSource("transportsAndShards")
    void auditsALeadInAndDoesNotTimeIt(Transport transport, int shards) {
        Set<Integer> lost = Set.of(0, 7, 19, 20);
        RunResult run = measure(
                shards,
                (n, feed) -> {
                    if (!lost.contains(n)) {
                        feed.deliver(n);
                    }
                },
                BROADCAST,
                "lead-in=400ms transports=" + transport.label());

        assertThat(run.delivery()).isEqualTo(new Delivery(150, 138, 12, 0, 0, 0, 0, 12, 0, 0));
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(run.latencyMs().count()).isEqualTo(3 * 29);
        assertThat(run.latencyMs().missing()).isEqualTo(3);
        assertThat(run.generator().netLatencyMs().count()).isEqualTo(3 * 29);
    }

    /** Its messages come last here, so only their due time can keep them out. */
    @Test
    void aSlowLeadInIsLeftOutHoweverLateItArrives() {
        RunResult run = measure(
                (n, feed) -> feed.deliverAfter(Duration.ofSeconds(n < 20 ? 2 : 0), n),
                BROADCAST,
                "lead-in=400ms transports=ws");

        assertThat(run.delivery().received()).isEqualTo(150);
        assertThat(run.latencyMs().count()).isEqualTo(90);
        assertThat(run.latencyMs().p50()).isLessThan(1000);
    }

    @Test
    void anAnswerThatALossInTheLeadInPreventsIsNoRefusedPublish() {
        RunSpec spec = Specs.run(
                "scenario=iot answers=true transports=ws clients=1 rate=10 duration=1s lead-in=500ms objective=p50=1m");
        ScriptedServer.Script losesOne = (n, feed) -> {
            if (n != 1) {
                feed.deliver(n);
            }
        };
        try (ScriptedServer server = new ScriptedServer(losesOne)) {
            RunResult run = PlainDriver.drive(new Run(
                    spec, Topology.slices(spec, 1), Server.reach(server.url(), null), LOOPS, Observer.NONE, true));

            assertThat(run.reasons()).containsExactly("2 lost");
        }
    }

    /** A POST publisher is held up by the freeze; timing from the actual send would show one slow message. */
    @ParameterizedTest
    @ValueSource(strings = {"scenario=broadcast transports=ws", "scenario=chat transports=sse"})
    void aOneSecondFreezeShowsInThePercentiles(String shape) {
        RunResult run = measure(
                (n, feed) -> {
                    feed.freeze(Duration.ofSeconds(n == 100 ? 1 : 0));
                    feed.deliver(n);
                },
                "clients=1 rate=100 duration=3s objective=p99=900ms",
                shape);

        assertThat(run.delivery().lost()).isZero();
        assertThat(run.latencyMs().p99()).isBetween(965.0, 1150.0);
        assertThat(run.latencyMs().p90()).isBetween(695.0, 950.0);
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(run.doubts()).isNull();
        assertThat(run.stressed()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("transportsAndShards")
    void countsMessagesFromAnotherTopic(Transport transport, int shards) {
        RunResult run = measure(
                shards,
                (n, feed) -> {
                    if (n == 2) {
                        feed.misroute(n);
                    }
                    feed.deliver(n);
                },
                BROADCAST,
                "scenario=rooms clients=4 room-size=2 rate=5 transports=" + transport.label());

        assertThat(run.delivery()).isEqualTo(new Delivery(40, 40, 0, 0, 0, 0, 4, 0, 0, 0));
        assertThat(run.reasons()).containsExactly("4 misrouted");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aRefusedPublishIsCountedAndNotExpected(int shards) {
        RunResult run = measure(
                shards,
                (n, feed) -> {
                    if (n == 3 || n == 4) {
                        feed.refuse();
                    } else {
                        feed.deliver(n);
                    }
                },
                BROADCAST,
                "scenario=chat transports=sse clients=2 rate=5");

        assertThat(run.publishes()).isEqualTo(new Publishes(10, 8, 2, 0, 0));
        assertThat(run.delivery()).isEqualTo(new Delivery(16, 16, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.reasons()).containsExactly("2 publishes were not accepted: the server answered 503");
    }

    @Test
    void whatComesAfterTheDrainStaysLost() {
        RunResult run = measure(
                (n, feed) -> feed.deliverAfter(Duration.ofMillis(n < 40 ? 0 : 3000), n),
                BROADCAST,
                "transports=ws drain=1s after=3s");

        assertThat(run.delivery()).isEqualTo(new Delivery(150, 120, 30, 0, 0, 0, 0, 0, 0, 30));
    }

    @Test
    void countsTheBytesOnTheWire() {
        RunResult run = measure(InstrumentTest::faithful, BROADCAST, "transports=ws clients=1 rate=5 size=50");

        // Five frames each way: a masked header of 6 bytes up, and one of 2 plus {"id":"e-N","data":""} down.
        assertThat(run.wire().bytesFromClients()).isEqualTo(5 * (6 + 50));
        assertThat(run.wire().bytesToClients()).isBetween(5L * (2 + 22 + 50), 5L * (2 + 23 + 50));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void answersAreAuditedAndTimedFromTheMessageTheyAnswer(int shards) {
        RunResult run = measure(
                shards,
                (n, feed) -> feed.deliverAfter(Duration.ofMillis(200), n),
                BROADCAST,
                "scenario=iot answers=true transports=sse rate=4");

        assertThat(run.delivery()).isEqualTo(new Delivery(24, 24, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.latencyMs().count()).isEqualTo(12);
        assertThat(run.answerMs().decode().getMinValue()).isGreaterThanOrEqualTo(399_000);
    }

    @Test
    void roomsKeepToThemselves() {
        RunResult run = measure(
                InstrumentTest::faithful, BROADCAST, "scenario=rooms transports=ws clients=7 room-size=3 rate=2");

        assertThat(run.delivery()).isEqualTo(new Delivery(38, 38, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    @Test
    void aMissingRouteIsAnErrorWithNoFigures() {
        RunResult run = measure(InstrumentTest::faithful, "scenario=echo clients=2");

        assertThat(run.error()).isEqualTo("a client could not connect: the server answered 404");
        assertThat(run.delivery()).isNull();
    }
}
