package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lab's clients against a server that cuts them off. */
@Timeout(120)
class RecoveryTest {
    private static final String CHAT =
            "scenario=chat clients=2 rate=10 duration=2s poll-interval=50ms objective=p99=1m retry-publishes=true";
    private static final Loops LOOPS = new Loops(2);

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private static RunResult measure(ScriptedServer.Script script, String options) {
        try (ScriptedServer server = new ScriptedServer(script)) {
            return Watched.drive(
                    Run.measured(Specs.run(CHAT, options), Server.reach(server.url(), null), LOOPS, Observer.NONE));
        }
    }

    /** The fifth message is published while nobody is connected, so only a client that resumes gets it. */
    private static void cutAtFifth(int n, ScriptedServer.Feed feed) {
        if (n == 4) {
            feed.cutEveryone();
        }
        feed.deliver(n);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sse", "long-poll", "poll"})
    void subscribersResumeAndAnUnansweredPublishIsRepeatedUnderItsKey(String transport) {
        RunResult run = measure(RecoveryTest::cutAtFifth, "transports=" + transport);

        assertThat(run.delivery()).isEqualTo(new Delivery(80, 80, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.recovery().publishRetries()).isPositive();
        assertThat(run.recovery().reconnects()).isEqualTo(run.recovery().breaks());
    }

    @Test
    void aSecondCopyThatTheLabItselfSentIsNoDuplicate() {
        RunResult run = measure(RecoveryTest::cutAtFifth, "transports=sse clients=1 retry-publishes=false");

        assertThat(run.recovery().publishRetries()).isOne();
        assertThat(run.delivery()).isEqualTo(new Delivery(20, 20, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void socketsResumeAndPublishAgain() {
        RunResult run = measure(RecoveryTest::cutAtFifth, "transports=ws scenario=broadcast");

        assertThat(run.recovery().breaks()).isEqualTo(3);
        assertThat(run.recovery().reconnects()).isEqualTo(3);
        assertThat(run.recovery().recoverMs().decode().getMinValue()).isGreaterThanOrEqualTo(124_000);
        assertThat(run.publishes().unsent()).isZero();
        // Only what was on its way when the socket broke may be in doubt, and the fifth was not.
        assertThat(run.publishes().accepted()).isGreaterThanOrEqualTo(10);
        long expected = 2 * run.publishes().accepted();
        assertThat(run.delivery()).isEqualTo(new Delivery(expected, expected, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.latencyMs().max()).isGreaterThanOrEqualTo(124);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sse", "long-poll"})
    void withReconnectOffTheRestIsLost(String transport) {
        RunResult run = measure(RecoveryTest::cutAtFifth, "clients=1 reconnect=false transports=" + transport);

        assertThat(run.delivery().pending()).isGreaterThanOrEqualTo(15);
        assertThat(run.recovery().reconnects()).isZero();
        assertThat(run.settings()).containsEntry("reconnect", "false");
    }

    @ParameterizedTest
    @CsvSource({"ws, 2s", "sse, 0s"})
    void aBreakAfterTheLastMessageFailsNothing(String transport, String after) {
        RunResult run = measure(
                (n, feed) -> {
                    feed.deliver(n);
                    if (n == 0) {
                        // With one message in a second, this is in the load's silent end, or else after the drain.
                        long millis = after.equals("0s") ? 600 : 1500;
                        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS)
                                .execute(feed::cutEveryone);
                    }
                },
                "scenario=broadcast clients=1 rate=1 duration=1s reconnect-delay=4s after=" + after + " transports="
                        + transport);

        assertThat(run.recovery().breaks()).isPositive();
        assertThat(run.reasons()).isEmpty();
    }

    @Test
    void aBadClientIsExcusedNoSilentLoss() {
        RunResult run = measure(
                (n, feed) -> {
                    if (n != 3) {
                        feed.deliver(n);
                    }
                },
                "scenario=iot transports=sse duration=1s dropping-clients=50%");

        assertThat(run.reasons()).containsExactly("1 lost", "1 lost among the dropping clients");
    }

    @Test
    void aPublishRefusedWith503IsSentAgain() {
        RunResult run = measure(
                (n, feed) -> {
                    if (n == 3 || n == 4) {
                        feed.refuse();
                    } else {
                        feed.deliver(n);
                    }
                },
                "transports=sse clients=1");

        assertThat(run.publishes()).isEqualTo(new Publishes(20, 20, 0, 0, 0));
        assertThat(run.delivery()).isEqualTo(new Delivery(20, 20, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.recovery().publishRetries()).isEqualTo(2);
    }
}
