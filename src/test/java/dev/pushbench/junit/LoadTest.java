package dev.pushbench.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The API as a user's test calls it, against a server that misbehaves on a script. */
@Timeout(60)
class LoadTest {
    private static final Traffic BRIEF = Traffic.broadcast()
            .over(Transport.WS)
            .clients(3)
            .perSecond(40)
            .lasting(Duration.ofMillis(500))
            .set("drain", "1s");

    @TempDir
    Path folder;

    private static ScriptedServer faithful() {
        return new ScriptedServer((n, feed) -> feed.deliver(n));
    }

    private Load on(URI url) {
        return Load.on(Target.at(url)).reportTo(folder);
    }

    private static Set<Thread> threads() {
        return Thread.getAllStackTraces().keySet();
    }

    /** The scripted server starts its one thread with its first client, and timeouts have one of their own. */
    private static void assertNoThreadSince(Set<Thread> before) {
        assertThat(threads())
                .filteredOn(
                        thread -> !before.contains(thread) && !thread.getName().matches("(scripted|junit).*"))
                .isEmpty();
    }

    @Test
    void aCorrectServerPassesOnEveryTransportAndNoThreadStays() {
        try (ScriptedServer server = faithful()) {
            Set<Thread> before = threads();
            Audit audit = Load.on(Target.at(server.url()))
                    .with(BRIEF.over(Transport.WS, Transport.SSE, Transport.LONG_POLL, Transport.POLL))
                    .with(Traffic.chat()
                            .over(Transport.WS)
                            .clients(2)
                            .perSecond(10)
                            .lasting(Duration.ofMillis(500)))
                    .run()
                    .assertPassed();

            assertNoThreadSince(before);
            assertThat(audit.runs()).hasSize(5);
            assertThat(audit.delivery()).isEqualTo(new Delivery(260, 260, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(audit.report())
                    .endsWith(
                            Path.of(
                                    "target/pushbench/LoadTest.aCorrectServerPassesOnEveryTransportAndNoThreadStays/report.html"))
                    .content()
                    .contains("made at the same time");
            assertThat(ResultFile.read(audit.report().getParent()).runs()).hasSize(5);
        }
    }

    @Test
    void aFailureListsTheLostMessageAndLinksTheReport() {
        List<String> dropped = new CopyOnWriteArrayList<>();
        try (ScriptedServer server = new ScriptedServer((n, feed) -> {
            if (n == 7) {
                dropped.add(feed.text(n));
            } else {
                feed.deliver(n);
            }
        })) {
            Audit audit = on(server.url())
                    .with(BRIEF)
                    .with(BRIEF.over(Transport.SSE).allowingLoss(0.05))
                    .run();

            assertThat(audit.faults()).hasSize(6).allMatch(fault -> fault.sequence() == 7);
            String stamp = audit.faults().get(0).stamp();
            assertThat(dropped).anyMatch(text -> text.startsWith(stamp));
            assertThatThrownBy(audit::assertPassed)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageFindingMatch("ws.* failed: 3 .*lost.*\n  lost: message 7 .*for clients \\d, \\d, \\d\n")
                    .hasMessageFindingMatch("sse.* passed, with 57 deliveries")
                    .hasMessageContaining(stamp)
                    .hasMessageEndingWith(
                            "Report: " + folder.resolve("report.html").toUri());
        }
    }

    @Test
    void eachGroupOfAMixIsHeldToItsOwnTerms() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliverAfter(Duration.ofMillis(200), n))) {
            Traffic.Group prices =
                    Traffic.broadcast().over(Transport.SSE).allowingReordering().asGroup("prices", 0.6);
            Traffic support = Traffic.rooms(2).over(Transport.WS).perSecond(4);
            Traffic limited = support.p99Within(Duration.ofMillis(50)).allowingRefusedPublishes();
            Duration time = Duration.ofMillis(500);
            Audit audit = on(server.url())
                    .with(Traffic.mix(prices, support.asGroup("support", 0.4))
                            .clients(5)
                            .lasting(time))
                    .with(Traffic.mix(prices, limited.asGroup("urgent", 0.4)).lasting(time))
                    .run();

            assertThat(audit.runs()).hasSize(2);
            assertThat(audit.runs().get(0).groups())
                    .extracting(group -> group.name(), group -> group.delivery().received())
                    .containsExactly(tuple("prices", 30L), tuple("support", 8L));
            assertThat(audit.toString())
                    .containsPattern("failed: urgent: p99 .*over the objective of 50 ms")
                    .contains("passed, with 38 deliveries");
        }
    }

    @Test
    void latencyFailsOnlyTheTrafficThatLimitsIt() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliverAfter(Duration.ofMillis(200), n))) {
            Traffic limited = BRIEF.p99Within(Duration.ofMillis(50));
            Audit audit = on(server.url())
                    .with(BRIEF)
                    .with(limited.clients(2))
                    .with(limited.clients(1).allowingRefusedPublishes())
                    .run();

            assertThat(audit.toString().lines())
                    .filteredOn(line -> line.contains("over the objective of 50 ms"))
                    .hasSize(2);
            assertThat(audit.toString()).contains("passed, with 60 deliveries");
        }
    }

    @Test
    void refusedPublishesFailUnlessAllowedAndATestThatCheckedNothingFailsAnyway() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> {
            if (n < 5) {
                feed.refuse();
            } else {
                feed.deliver(n);
            }
        })) {
            Traffic posted =
                    Traffic.chat().over(Transport.SSE).clients(1).perSecond(20).lasting(Duration.ofMillis(500));
            Audit audit = on(server.url())
                    .with(posted)
                    .with(posted.over(Transport.LONG_POLL).allowingRefusedPublishes())
                    .with(posted.over(Transport.POLL).perSecond(4).allowingRefusedPublishes())
                    .run();

            assertThat(audit.toString())
                    .containsPattern("sse.* failed: 5 publishes were not accepted")
                    .containsPattern("long-poll.* passed, with 5 deliveries")
                    .containsPattern("poll.* failed: no client was owed a message");
        }
    }

    @Test
    void clientsGetOverALinkThatIsCutUnderLoad() {
        try (ScriptedServer server = faithful();
                Link link = Link.to("127.0.0.1", server.url().getPort())) {
            List<String> order = new ArrayList<>();
            Audit audit = on(link.url())
                    .with(BRIEF.lasting(Duration.ofSeconds(1))
                            .set("drain", "20s")
                            .allowingRefusedPublishes())
                    .midway(() -> {
                        order.add("cut");
                        link.cutFor(Duration.ofMillis(100));
                    })
                    .at(Duration.ZERO, () -> order.add("first"))
                    .run()
                    .assertPassed();

            assertThat(order).containsExactly("first", "cut");
            assertThat(audit.runs().get(0).recovery().reconnects()).isGreaterThanOrEqualTo(3);
        }
    }

    @Test
    void aServiceThatNeverComesBackFailsThoughRefusalsAreAllowed() {
        try (ScriptedServer server = faithful();
                Link link = Link.to("127.0.0.1", server.url().getPort())) {
            Audit audit = Load.on(Target.at(link.url()).webSocket("/topics/${topic}/ws"))
                    .reportTo(folder)
                    .with(BRIEF.allowingRefusedPublishes().allowingLoss(1))
                    .midway(link::cut)
                    .run();

            assertThatThrownBy(audit::assertPassed).hasMessageContaining("did not come back");
        }
    }

    @Test
    void aGroupWithNoLimitTakesNoneFromAnother() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliverAfter(Duration.ofMillis(1100), n))) {
            Traffic ws = Traffic.broadcast().over(Transport.WS);
            Traffic mix = Traffic.mix(
                    ws.asGroup("any", 0.5), ws.p99Within(Duration.ofMinutes(1)).asGroup("limited", 0.5));

            Audit audit = on(server.url())
                    .with(mix.lasting(Duration.ofMillis(300)))
                    .run()
                    .assertPassed();

            assertThat(audit.runs().get(0).latencyMs().p99()).isGreaterThan(1000);
        }
    }

    @Test
    void aServiceThatTurnsNewcomersAwayFails() {
        AtomicBoolean full = new AtomicBoolean();
        Runnable admit = () -> {
            if (full.get()) {
                throw new IllegalStateException("no room");
            }
        };
        ScriptedServer.Script fillsUp = (n, feed) -> {
            full.set(true);
            feed.deliver(n);
        };
        try (ScriptedServer server = new ScriptedServer(fillsUp, admit)) {
            Audit audit = on(server.url())
                    .with(BRIEF.lasting(Duration.ofSeconds(1)).set("stay", "300ms"))
                    .run();

            assertThat(audit.delivery().lost()).isZero();
            assertThat(audit.delivery().expected()).isPositive();
            assertThatThrownBy(audit::assertPassed).hasMessageContaining("could not connect");
        }
    }

    @Test
    void anActionThatThrowsEndsTheLoadAtOnce() {
        try (ScriptedServer server = faithful()) {
            Set<Thread> before = threads();
            AssertionError own = new AssertionError("mine");
            Load load = on(server.url())
                    .with(BRIEF.lasting(Duration.ofMinutes(10)))
                    .at(Duration.ZERO, () -> {
                        throw own;
                    });

            assertThat(catchThrowable(load::run)).isSameAs(own);
            assertNoThreadSince(before);
        }
    }

    @Test
    void anInterruptEndsTheLoadAndIsKept() {
        try (ScriptedServer server = faithful()) {
            Set<Thread> before = threads();
            Load load = on(server.url())
                    .with(BRIEF.lasting(Duration.ofMinutes(10)))
                    .at(Duration.ZERO, Thread.currentThread()::interrupt);

            assertThatThrownBy(load::run).hasMessage("the load was interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertNoThreadSince(before);
        }
    }

    @Test
    void aFilesRoutesServeAtAnotherAddressAndItsCommandIsNotStarted() throws IOException {
        Path file = Files.writeString(folder.resolve("shop.yaml"), """
                url: http://127.0.0.1:${port}
                command: no-such-program --port ${port}
                sse: /${env.PREFIX}/${topic}/sse
                publish: {http: '/topics/${topic}/messages'}
                """);
        try (ScriptedServer server = faithful()) {
            Audit audit = Load.on(Target.at(server.url()).describedBy(file).env("PREFIX", "topics"))
                    .with(Traffic.broadcast().lasting(Duration.ofMillis(200)))
                    .reportTo(folder)
                    .run()
                    .assertPassed();

            assertThat(audit.runs())
                    .extracting(RunResult::target, RunResult::transport)
                    .containsExactly(tuple("shop", "sse"));
        }
    }

    @Test
    void aPlanFilesClientsArriveAsItSays() throws IOException {
        Path plan = Files.writeString(
                folder.resolve("waves.yaml"),
                "{scenario: connections, transports: ws, clients: 4, wave: 2, wave-every: 1s, duration: 500ms, rate: 10}");
        try (ScriptedServer server = faithful()) {
            Audit audit = Load.on(Target.at(server.url()).describedAs("""
                            ws: /topics/${topic}/ws
                            publish: {http: '/topics/${topic}/messages'}
                            echo: {ws: '/topics/echo${client}/ws'}
                            """))
                    .with(Traffic.plan(plan))
                    .reportTo(folder)
                    .run()
                    .assertPassed();

            RunResult run = audit.runs().get(0);
            assertThat(run.connectMs().count()).isEqualTo(4);
            assertThat(run.delivery().expected())
                    .as("2 clients for 1.5 s, 2 for 0.5 s")
                    .isLessThanOrEqualTo(44);
        }
    }

    @Test
    void aWrongRouteFailsWithItsCauseBeforeAnyAction() {
        try (ScriptedServer server = faithful()) {
            Audit audit = Load.on(Target.at(server.url()).stomp("/nowhere", "/topic/${topic}", "/app/${topic}"))
                    .with(BRIEF)
                    .midway(() -> fail("the load began"))
                    .reportTo(folder)
                    .run();

            assertThatThrownBy(audit::assertPassed).hasMessageContainingAll("could not connect", "404");
        }
    }

    @Test
    void mistakesAreNamedBeforeAnythingIsSent() {
        try (ScriptedServer server = faithful()) {
            Load load = on(server.url());
            Target events = Target.at(server.url()).sse("/topics/${topic}/sse", "/topics/${topic}/messages");
            Map<String, ThrowingCallable> mistakes = Map.ofEntries(
                    Map.entry("no traffic", load::run),
                    Map.entry("did you mean clients?", () -> BRIEF.set("clinets", "1")),
                    Map.entry("the Target does that", () -> BRIEF.set("engines", "servlet")),
                    Map.entry("option clients", load.with(BRIEF.clients(-1))::run),
                    Map.entry("option rate", load.with(BRIEF.perSecond(Double.NaN))::run),
                    Map.entry("repeat the test", load.with(BRIEF.set("repeats", "2"))::run),
                    Map.entry("two runs would be called", load.with(BRIEF).with(BRIEF.bytes(500))::run),
                    Map.entry("outside the load", load.with(BRIEF).at(Duration.ofSeconds(1), () -> {})::run),
                    Map.entry("has no 'ws'", Load.on(events).with(BRIEF.over(Transport.SSE, Transport.WS))::run),
                    Map.entry("http://host:port", () -> Target.at("localhost:8080")),
                    Map.entry("not a container", () -> Target.in(server, 8080)));

            mistakes.forEach((message, mistake) -> assertThatThrownBy(mistake, message)
                    .isInstanceOf(LabException.class)
                    .hasMessageContaining(message));
            assertThat(folder).isEmptyDirectory();
        }
    }
}
