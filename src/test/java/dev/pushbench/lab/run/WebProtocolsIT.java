package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.LossyRelay;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Socket.IO and graphql-ws framings on the real libraries, with planted faults. */
@Timeout(300)
class WebProtocolsIT {
    private static final Loops LOOPS = new Loops(1);
    private static final Map<String, Server> SERVERS = new HashMap<>();

    @TempDir
    static Path folder;

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Server::close);
        LOOPS.close();
    }

    private static Server shipped(String name) {
        return SERVERS.computeIfAbsent(name, absent -> Specs.server(Installed.target(name), folder));
    }

    private static Server server(String text) throws IOException {
        return Specs.server(Files.writeString(Files.createTempFile(folder, "target", ".yaml"), text));
    }

    /** A target file of a server that it starts, for one that is running. */
    private static Server attached(Object url, String file) throws IOException {
        String text = Files.readString(Path.of(file));
        return server("url: " + url + text.substring(text.indexOf("\nws:")));
    }

    /** A namespace of the test's own server, in a file that has only this transport. */
    private static Server socketIo(String transport, String keys, boolean acknowledged, String... more)
            throws IOException {
        if (!SERVERS.containsKey("own")) {
            Path modules = Installed.target("socket-io").deployment().folder().resolve("node_modules");
            SERVERS.put("own", server("""
                    url: http://127.0.0.1:${port}
                    command: [node, '%s', '${port}']
                    env: {NODE_PATH: '%s'}
                    ws: /
                    """.formatted(
                    Path.of("src/test/resources/socket-io/server.js").toAbsolutePath(), modules.toAbsolutePath())));
        }
        return server("""
                url: %s
                %s: {url: /socket.io, socket-io: {subscribe: [join, '${topic}'], %s}}
                publish: {socket-io: {emit: [publish, '${topic}', '${message}'], acknowledged: %s}}
                %s
                """.formatted(SERVERS.get("own").url(), transport, keys, acknowledged, String.join("\n", more)));
    }

    private static RunResult measure(Server server, String options) {
        RunSpec spec = Specs.run(
                "scenario=broadcast transports=ws clients=2 rate=40 duration=500ms ping=false objective=p99=1m",
                "reconnect-delay=100ms " + options);
        try (server) {
            return PlainDriver.drive(Run.measured(spec, server, LOOPS, Observer.NONE));
        }
    }

    private static Delivery losing(long lost) {
        return new Delivery(40, 40 - lost, lost, 0, 0, 0, 0, lost, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"ws, false", "long-poll, true"})
    void aLossInSocketIoIsCountedExactly(String transport, boolean acknowledged) throws IOException {
        RunResult run = measure(
                socketIo(transport, "namespace: /lossy", acknowledged),
                "scenario=chat rate=20 payload=json size=200B drain=1s transports=" + transport);

        assertThat(run.delivery()).isEqualTo(losing(1));
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({"socket-io, ws", "socket-io, long-poll", "graphql-ws, ws"})
    void oneSessionCarriesSeveralTopics(String target, String transport) throws IOException {
        Server server = attached(shipped(target).url(), "gatling/targets/" + target + "/target.yaml");

        assertOneSessionEach(server, transport);
    }

    @Test
    void aScriptCanJoinSeveralTopics() throws IOException {
        String script = """
                url: %s
                ws:
                  url: /socket.io/?EIO=4&transport=websocket
                  open:
                    - &connect {expect: '^0', send: '40/rooms,{"name":"tester"}'}
                    - &connected {expect: '^40'}
                    - {send: '42/rooms,1["join","${topic}"]', expect: '^43'}
                  several-topics: true
                publish:
                  ws: {open: [*connect, *connected], send: '42/rooms,["publish","${topic}","${message}"]'}
                """.formatted(shipped("socket-io").url());

        assertOneSessionEach(server(script), "ws");
        assertThatThrownBy(() -> server(script.replace("EIO=4", "EIO=4&room=${topic}")))
                .hasMessageContaining(".yaml:8: ")
                .hasMessageContaining("nowhere else on the socket");
    }

    private static void assertOneSessionEach(Server server, String transport) {
        RunResult run = measure(server, "clients=10 topics=2 follow=2 rate=4 transports=" + transport);

        assertThat(run.delivery()).as("%s", run.reasons()).isEqualTo(losing(0));
        assertThat(run.series().get(run.series().size() / 2).connections())
                .as("the sockets of 10 clients and 2 publishers, where polling has one more to send on")
                .isLessThanOrEqualTo(transport.equals("ws") ? 12 : 22);
    }

    @Test
    void aLossInGraphQlIsCountedExactly() throws IOException {
        try (LossyRelay relay = new LossyRelay(shipped("graphql-ws").url(), false)) {
            RunResult run = measure(
                    attached(relay.url(), "gatling/targets/graphql-ws/target.yaml"),
                    "scenario=chat rate=20 payload=json size=200B drain=1s");

            assertThat(run.delivery()).isEqualTo(losing(1));
            assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "long-poll"})
    void socketIoRecoversWhatAClientMissesWhileItReconnects(String transport) throws IOException {
        RunResult run =
                measure(socketIo(transport, "namespace: /cutting, upgrade: true", true), "transports=" + transport);

        assertThat(run.recovery().reconnects()).isOne();
        assertThat(run.delivery()).isEqualTo(losing(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "long-poll"})
    void messagesAreFoundInBinaryAttachments(String transport) throws IOException {
        RunResult run = measure(socketIo(transport, "namespace: /binary", false), "transports=" + transport);

        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery()).isEqualTo(losing(0));
    }

    @Test
    void aFeedIsAuditedByTheFirstArgumentOfItsEvent() throws IOException {
        RunSpec spec =
                Specs.run("scenario=listen clients=1 duration=1s drain=1s objective=p99=1m transports=long-poll");
        try (Server server = socketIo(
                "long-poll", "namespace: /feed, event: price", false, "events: {sequence: {from-json: sequence}}")) {
            Delivery delivery =
                    PlainDriver.drive(Run.unmeasured(spec, server, LOOPS)).delivery();

            // A hole after the load is no loss, though what comes around it counts as delivered.
            assertThat(delivery.lost()).isBetween(1L, delivery.expected() / 10 + 1);
            assertThat(delivery.duplicated() + delivery.reordered()).isZero();
        }
    }

    @Test
    void checkShowsWhyANamespaceRefusesButNotTheToken() throws IOException {
        List<String> printed = new CopyOnWriteArrayList<>();
        try (Server server = socketIo("long-poll", "namespace: /private, auth: {token: opensesame}", true)) {
            assertThat(Check.passes(server, Duration.ofSeconds(30), printed::add))
                    .isFalse();
        }

        assertThat(printed)
                .contains("long-poll  FAILED at subscribe: the namespace /private refused the client: who is ***?")
                .noneMatch(line -> line.contains("opensesame"));
    }

    @Test
    void theReleasedScriptStillWorksWithTheShippedServer() throws IOException {
        RunResult run = measure(
                attached(shipped("socket-io").url(), "src/test/releases/2ae2afa/targets/socket-io/target.yaml"), "");

        assertThat(run.delivery()).isEqualTo(losing(0));
    }
}
