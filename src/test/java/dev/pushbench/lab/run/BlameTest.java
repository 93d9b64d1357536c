package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in which the generator, the server or both pause at known times. */
@Timeout(120)
class BlameTest {
    private static final String RUN =
            "scenario=broadcast transports=ws clients=3 rate=50 duration=2s poll-interval=50ms";
    private static final Loops LOOPS = new Loops(2);

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private static RunResult measure(ScriptedServer.Script script, String options) {
        try (ScriptedServer server = new ScriptedServer(script)) {
            return PlainDriver.drive(
                    Run.measured(Specs.run(RUN, options), Server.reach(server.url(), null), LOOPS, Observer.NONE));
        }
    }

    private static void pauseGenerator(int millis) {
        Stream.concat(LOOPS.all().stream(), Stream.of(LOOPS.backend()))
                .forEach(loop -> loop.execute(() -> Waits.pause(Duration.ofMillis(millis))));
    }

    private static ScriptedServer.Script pausingGeneratorAt(int message, int millis) {
        return (n, feed) -> {
            if (n == message) {
                pauseGenerator(millis);
            }
            feed.deliver(n);
        };
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void aPauseWithinTheObjectiveIsADoubt(Transport transport) {
        RunResult run = measure(pausingGeneratorAt(10, 700), "objective=p99=1m transports=" + transport.label());

        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.doubts()).containsExactly(Doubt.GENERATOR);
        assertThat(run.latencyMs().p99()).isGreaterThan(650);
        assertThat(run.generator().netLatencyMs().p99()).isLessThan(350);
    }

    @ParameterizedTest
    @ValueSource(strings = {"scenario=broadcast", "scenario=chat transports=sse rate=16"})
    void aPauseBeyondTheObjectiveMakesTheRunInvalid(String shape) {
        RunResult run = measure(pausingGeneratorAt(5, 1000), "objective=p99=400ms " + shape);

        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.INVALID);
        assertThat(run.reasons()).last(STRING).startsWith("the generator itself ran");
    }

    @Test
    void soDoReadersThatPauseWhileThePublisherGoesOn() {
        RunResult run = measure(
                (n, feed) -> {
                    if (n == 5) {
                        LOOPS.all().forEach(loop -> loop.execute(() -> Waits.pause(Duration.ofSeconds(1))));
                    }
                    feed.deliver(n);
                },
                "objective=p99=400ms");

        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.INVALID);
    }

    /** The second pause is longer than the server's, so no sum or comparison of totals finds the server out. */
    @ParameterizedTest
    @ValueSource(ints = {500, 1500})
    void aPauseAtAnotherTimeDoesNotExcuseTheServer(int pause) {
        RunResult run = measure(
                (n, feed) -> {
                    feed.freeze(Duration.ofMillis(n == 110 ? 900 : 0));
                    pausingGeneratorAt(5, pause).handle(n, feed);
                },
                "objective=p99=600ms duration=3s");

        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(run.generator().netLatencyMs().p99()).isGreaterThan(750);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPauseWhileConnectingIsChargedToWhoeverPaused(boolean generator) {
        AtomicBoolean paused = new AtomicBoolean();
        Runnable pauseOnce = () -> {
            if (paused.getAndSet(true)) {
                return;
            }
            if (generator) {
                pauseGenerator(2000);
            } else {
                Waits.pause(Duration.ofSeconds(2));
            }
        };
        RunSpec spec = Specs.run(RUN, "duration=500ms objective=p99=1m,connect.p99=1s");
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n), pauseOnce)) {
            Run run = Run.measured(spec, Server.reach(server.url(), null), LOOPS, Observer.NONE);

            RunResult result = LimitCheck.applied(spec.settings().objective(), PlainDriver.drive(run));

            assertThat(result.connectMs().p99()).isGreaterThan(1500);
            assertThat(result.verdict())
                    .as("%s", result.reasons())
                    .isEqualTo(generator ? Verdict.INVALID : Verdict.FAIL);
            assertThat(Metric.CONNECT.over(List.of(result)).atMost()).isEqualTo(generator || result.isDoubted());
        }
    }

    @Test
    void norDoesItExcuseAServerThatFellSilent() {
        RunResult run = measure(
                (n, feed) -> {
                    if (n < 90) {
                        pausingGeneratorAt(5, 1000).handle(n, feed);
                    }
                },
                "objective=p99=400ms drain=1500ms");

        assertThat(run.delivery().pending()).isEqualTo(30);
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void whatWaitedForThePausedReadersIsNotLost() {
        RunResult run = measure(
                (n, feed) -> {
                    if (n == 48) {
                        LOOPS.all().forEach(loop -> loop.execute(() -> Waits.pause(Duration.ofSeconds(1))));
                    }
                    feed.deliver(n);
                },
                "objective=p99=1m duration=1s drain=200ms");

        assertThat(run.delivery().lost()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "poll"})
    void aSilentDrainChangesNoFigure(String transport) {
        String options = "objective.loss=5% objective=p99=1m poll-interval=250ms transports=" + transport;
        RunResult whole = measure((n, feed) -> feed.deliver(n), options);
        RunResult lossy = measure(
                (n, feed) -> {
                    if (n < 99) {
                        feed.deliver(n);
                    }
                },
                options);

        assertThat(lossy.seconds("drain")).isGreaterThan(3);
        for (Metric metric : new Metric[] {Metric.OUTBOUND, Metric.BYTES}) {
            assertThat(metric.of(lossy)).as(metric.label()).isCloseTo(metric.of(whole), withinPercentage(8));
        }
        assertThat(whole.deliveriesPerSecond()).isCloseTo(150, withinPercentage(5));
        // Three clients get 50 messages a second, each 140 bytes in an envelope of about 25.
        assertThat(Metric.OUTBOUND.of(whole)).isCloseTo(3 * 50 * 168 * 8 / 1e6, withinPercentage(8));
    }
}
