package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Participant;
import dev.pushbench.lab.workload.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mixed traffic against a server whose faults are known. */
@Timeout(120)
class MixTest {
    private static final Loops LOOPS = new Loops(2);
    private static final String COMMON = "duration=1s poll-interval=50ms objective=p99=1m";

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private static RunResult measure(int shards, ScriptedServer.Script script, String... options) {
        RunSpec spec = Specs.run(COMMON, String.join(" ", options));
        try (ScriptedServer server = new ScriptedServer(script)) {
            return PlainDriver.drive(new Run(
                    spec,
                    Topology.slices(spec, shards),
                    Server.reach(server.url(), null),
                    LOOPS,
                    Observer.NONE,
                    false));
        }
    }

    @Test
    void aCorrectServerShowsNoFaultUnderHeavyChurnEvenIfItIsSlow() {
        RunResult run = measure(
                3,
                (n, feed) -> feed.deliverAfter(Duration.ofMillis(1200), n),
                "clients=24 duration=4s stay=1s rate=10 arrivals=poisson transport-mix=ws:25%,sse:25%,long-poll:25%,poll:25%",
                "mix=[{name: news, topics: 3, follow: 2}, {name: talk, scenario: rooms, room-sizes: {2: 34%, 4: 66%}}]");

        assertThat(run.reasons()).isEmpty();
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.recovery().breaks()).isZero();
        assertThat(run.groups()).extracting(GroupResult::clients).containsExactly(12, 12);
        assertThat(run.groups()).allSatisfy(group -> assertThat(group.joined()).isGreaterThan(24));
        assertThat(run.judgedGroups())
                .hasSize(8)
                .allSatisfy(group -> assertThat(group.delivery().received())
                        .isEqualTo(group.delivery().expected())
                        .isPositive());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aLossCountsOnceAndInItsOwnGroup(int shards) {
        RunResult run = measure(
                shards,
                (n, feed) -> {
                    if (n != 7 || feed.text(n).length() != 77) {
                        feed.deliver(n);
                    }
                },
                "clients=10 rate=20",
                "mix=[{name: prices, share: 30%, size: 77B, transport-mix: {ws: 67%, sse: 33%}}, {name: talk, share: 40%, scenario: chat, transports: sse},"
                        + " {name: visitors, stay: 300ms, transports: ws}]");

        assertThat(run.reasons()).containsExactly("prices on ws: 2 lost", "prices on sse: 1 lost");
        assertThat(run.delivery().lost()).isEqualTo(3);
        assertThat(run.groups())
                .extracting(
                        GroupResult::name,
                        GroupResult::clients,
                        group -> group.delivery().lost(),
                        GroupResult::verdict)
                .containsExactly(
                        tuple("prices", 3, 3L, Verdict.FAIL),
                        tuple("talk", 4, 0L, Verdict.PASS),
                        tuple("visitors", 3, 0L, Verdict.PASS));
        assertThat(run.groups().stream().map(GroupResult::delivery).reduce(Delivery::plus))
                .contains(run.delivery());
        assertThat(run.groups().get(1).delivery().expected()).isEqualTo(4 * 4 * 20);
    }

    /** The seed fixes who is there when, so the test can pick a message that falls well within one turn. */
    @Test
    void aLossUnderChurnIsChargedOnlyToTheClientThatWasThere() {
        String options = "scenario=broadcast transports=ws clients=1 rate=20 duration=4s stay=1s seed=3";
        Participant longest = Topology.of(Specs.run(COMMON, options))
                .participants()
                .filter(client -> client.presence().joinAt() != null)
                .max(Comparator.comparing(
                        client -> endOf(client).minus(client.presence().joinAt())))
                .orElseThrow();
        assertThat(endOf(longest).minus(longest.presence().joinAt())).isGreaterThan(Duration.ofSeconds(1));
        int lost = (int) (endOf(longest).toMillis() / 50) - 3;

        RunResult run = measure(
                1,
                (n, feed) -> {
                    if (n != lost) {
                        feed.deliver(n);
                    }
                },
                options,
                "drain=1s");

        assertThat(run.reasons()).containsExactly("1 lost");
        assertThat(run.faults().first())
                .extracting(FaultyDelivery::client, FaultyDelivery::sequence)
                .containsExactly(tuple(longest.number(), (long) lost));
    }

    private static Duration endOf(Participant client) {
        Participant.Presence turn = client.presence();
        return turn.stay() == null ? Duration.ofSeconds(4) : turn.joinAt().plus(turn.stay());
    }

    @Test
    void eachGroupIsHeldToItsOwnObjective() {
        RunResult run = measure(
                1,
                (n, feed) -> feed.deliverAfter(Duration.ofMillis(600), n),
                "clients=3 rate=10 transports=ws objective=p99=300ms",
                "mix=[{name: patient, objective: {p99: 1m}}, {name: usual}, {name: strict, objective: {p99: 1m, p50: 100ms}}]");

        assertThat(run.groups())
                .extracting(GroupResult::verdict)
                .containsExactly(Verdict.PASS, Verdict.FAIL, Verdict.FAIL);
        assertThat(run.reasons())
                .satisfiesExactly(
                        reason -> assertThat(reason).startsWith("usual: p99 is "),
                        reason -> assertThat(reason).startsWith("strict: p50 is "));
        assertThat(run.weakestGroup()).contains("strict");
    }

    @Test
    void thoseWhoWatchSeeAFaultInItsGroup() {
        RunSpec spec = Specs.run(
                COMMON,
                "clients=2 rate=20 transports=ws drain=100ms mix=[{name: small, size: 50B}, {name: large, size: 1KB}]");
        ScriptedServer.Script losesASmallOne = (n, feed) -> {
            if (n != 2 || feed.text(n).length() != 50) {
                feed.deliver(n);
            }
        };
        try (ScriptedServer server = new ScriptedServer(losesASmallOne)) {
            Run run = Run.unmeasured(spec, Server.reach(server.url(), null), LOOPS);
            PlainDriver.drive(run);

            assertThat(run.snapshot().groups())
                    .extracting(Snapshot.Group::name, group -> group.faults().get(Fault.LOST))
                    .containsExactly(tuple("small", 1L), tuple("large", 0L));
            assertThat(run.snapshot().faults()).containsEntry(Fault.LOST, 1L);
        }
    }

    @Test
    void aMessageThatStraysIntoAnotherGroupIsMisroutedThere() {
        RunResult run = measure(
                1,
                (n, feed) -> {
                    if (n == 2 && feed.text(n).length() == 50) {
                        feed.misroute(n);
                    }
                    feed.deliver(n);
                },
                "clients=2 rate=10 transports=ws mix=[{name: small, size: 50B}, {name: large, size: 1KB}]");

        assertThat(run.reasons()).containsExactly("large: 1 misrouted");
    }

    @Test
    void sendsTheUsersOwnMessageAndTheSizesAskedFor(@TempDir Path folder) throws IOException {
        Path template = Files.writeString(folder.resolve("line.txt"), "Grüße ${stamp} and ${more}\n");
        List<String> sent = new CopyOnWriteArrayList<>();

        RunResult run = measure(
                1,
                (n, feed) -> {
                    sent.add(feed.text(n));
                    feed.deliver(n);
                },
                "clients=2 rate=100 transports=ws",
                "mix=[{name: own, template: '" + template
                        + "'}, {name: sizes, burst: 20, size-mix: {20B: 90%, 2KB: 10%}}]");

        assertThat(run.delivery()).isEqualTo(new Delivery(200, 200, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(sent)
                .filteredOn(text -> text.matches("Grüße ~0\\w{13}\\. and \\$\\{more}"))
                .hasSize(100);
        assertThat(sent).filteredOn(text -> text.length() == 2048).hasSizeBetween(8, 12);
        assertThat(sent).filteredOn(text -> text.length() == 20).hasSizeBetween(88, 92);
    }

    @Test
    void theTransportsOfOneAudienceAreReportedApart() {
        RunResult run = measure(
                1,
                (n, feed) -> feed.deliver(n),
                "scenario=broadcast clients=10 rate=10 transport-mix=ws:90%,long-poll:10%");

        assertThat(run.id()).isEqualTo("broadcast ws+long-poll x10 #1");
        assertThat(run.publishes().accepted()).isEqualTo(10);
        assertThat(run.groups())
                .extracting(GroupResult::name, group -> group.latencyMs().count())
                .containsExactly(tuple("ws", 90L), tuple("long-poll", 10L));
    }
}
