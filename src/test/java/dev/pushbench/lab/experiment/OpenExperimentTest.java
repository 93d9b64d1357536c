package dev.pushbench.lab.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.client.http.Cookies;
import dev.pushbench.lab.measure.Schedule;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.shard.OpenUser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users that come and go as they please, against servers whose faults are known. */
@Timeout(120)
class OpenExperimentTest {
    private static final OpenUser.Credentials NOBODY = new OpenUser.Credentials(name -> null, List.of());
    private static final String NEWS = "news";

    @TempDir
    Path folder;

    private final List<String> console = new CopyOnWriteArrayList<>();

    private OpenExperiment open(Map<Setting, String> settings, Map<String, String> headers) {
        Map<Setting, String> all = new HashMap<>(Map.of(Setting.OBJECTIVE, "p99=1m", Setting.POLL_INTERVAL, "50ms"));
        all.putAll(settings);
        OpenExperiment experiment = new OpenExperiment(
                new OpenExperiment.Request("test", "mvn", folder.resolve("out"), all, headers, Duration.ZERO),
                console::add);
        experiment.run().begin();
        return experiment;
    }

    private OpenExperiment open(ScriptedServer server, String transport, String drain) {
        return open(
                Map.of(Setting.URL, server.url().toString(), Setting.TRANSPORTS, transport, Setting.DRAIN, drain),
                Map.of());
    }

    private static OpenUser subscriber(OpenExperiment experiment, String topic) {
        OpenUser user = experiment.run().newUser(false);
        user.subscribe(topic, NOBODY).join();
        return user;
    }

    private static CompletableFuture<Duration> publish(OpenUser user, String topic, int messages) {
        Duration span = Duration.ofMillis(10L * messages);
        return user.publish(topic, Schedule.steady(100, 0, span), span, NOBODY);
    }

    @Test
    void anActionThatIsRefusedFailsTheAudit() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n));
                OpenExperiment experiment = open(server, "ws", "30s")) {
            publish(subscriber(experiment, NEWS), NEWS, 3).join();
            assertThatThrownBy(() -> subscriber(experiment, " ")).hasMessageContaining("a topic's name");

            RunResult run = experiment.finish(Optional.empty());

            assertThat(run.delivery().received()).isEqualTo(3);
            assertThat(experiment.objection(run).orElseThrow()).startsWith("an action could not be made: a topic's");
        }
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void aSlowButCorrectServerIsNotAccusedWhileUsersComeAndGo(Transport transport) {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliverAfter(Duration.ofMillis(100), n));
                OpenExperiment experiment = open(server, transport.label(), "30s")) {
            CompletableFuture<?>[] seats = new CompletableFuture<?>[12];
            for (int seat = 0; seat < seats.length; seat++) {
                CompletableFuture<Void> visits = CompletableFuture.completedFuture(null);
                for (int visit = 0; visit < 4; visit++) {
                    OpenUser user = experiment.run().newUser(false);
                    String room = "room-" + (seat + visit) % 2;
                    int messages = 1 + (seat * 7 + visit * 3) % 15;
                    visits = visits.thenCompose(next -> user.subscribe(room, NOBODY))
                            .thenCompose(next -> publish(user, room, messages))
                            .thenCompose(next -> user.leave());
                }
                seats[seat] = visits;
            }
            CompletableFuture.allOf(seats).join();

            RunResult run = experiment.finish(Optional.empty());

            assertThat(run.reasons()).isEmpty();
            assertThat(run.publishes().accepted()).isEqualTo(run.publishes().scheduled());
            assertThat(run.delivery().received())
                    .isEqualTo(run.delivery().expected())
                    .isGreaterThan(run.publishes().accepted());
            assertThat(run.latencyMs().p50()).isGreaterThanOrEqualTo(100);
            assertThat(run.clients()).isBetween(2, 12);
            assertThat(run.connectMs().count()).isEqualTo(transport == Transport.WS ? 48 : 96);
            assertThat(experiment.objection(run)).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("dev.pushbench.lab.Specs#basicTransports")
    void eachPlantedFaultIsCountedOnceForEachSubscriber(Transport transport) {
        ScriptedServer.Script faulty = (n, feed) -> {
            switch (n) {
                case 0, 7, 29 -> {}
                case 10 -> List.of(10, 10).forEach(feed::deliver);
                case 14 -> {}
                case 15 -> List.of(15, 14).forEach(feed::deliver);
                case 20 -> feed.deliverCorrupted(n);
                default -> feed.deliver(n);
            }
        };
        try (ScriptedServer server = new ScriptedServer(faulty);
                OpenExperiment experiment = open(server, transport.label(), "1s")) {
            subscriber(experiment, NEWS);
            subscriber(experiment, NEWS);
            OpenUser backend = experiment.run().newUser(true);
            // Messages 14 and 15 are of different steps.
            publish(backend, NEWS, 15).join();
            publish(backend, NEWS, 15).join();

            RunResult run = experiment.finish(Optional.empty());

            assertThat(run.delivery()).isEqualTo(new Delivery(60, 54, 6, 2, 2, 2, 0, 4, 0, 2));
            assertThat(run.faults().first())
                    .filteredOn(fault -> fault.client() == 1 && fault.fault().equals("lost"))
                    .extracting(FaultyDelivery::topic, FaultyDelivery::sequence)
                    .containsExactly(tuple(NEWS, 0L), tuple(NEWS, 7L), tuple(NEWS, 29L));
            assertThat(experiment.objection(run)).get().asString().startsWith("6 lost");
        }
        Result stored = ResultFile.read(folder.resolve("out"));
        assertThat(stored.complete()).isTrue();
        assertThat(stored.runs().get(0).id()).isEqualTo("simulation " + transport.label() + " x2 #1");
        assertThat(folder.resolve("out/report.html")).isNotEmptyFile();
    }

    @Test
    void aLossCountsOnlyForThoseWhoWereThereAndARefusalForNobody() {
        ScriptedServer.Script script = (n, feed) -> {
            switch (n) {
                case 2, 22 -> {}
                case 14, 19 -> feed.refuse();
                case 25 -> feed.misroute(n);
                default -> feed.deliver(n);
            }
        };
        try (ScriptedServer server = new ScriptedServer(script);
                OpenExperiment experiment = open(server, "sse", "500ms")) {
            OpenUser backend = experiment.run().newUser(true);
            subscriber(experiment, "sports");
            publish(backend, NEWS, 10).join();
            OpenUser visitor = subscriber(experiment, NEWS);
            assertThatThrownBy(publish(backend, NEWS, 10)::join).hasMessageContaining("503");
            visitor.leave(NEWS).join();
            subscriber(experiment, NEWS);
            publish(backend, NEWS, 10).join();

            RunResult run = experiment.finish(Optional.empty());

            assertThat(run.delivery()).isEqualTo(new Delivery(18, 16, 2, 0, 0, 0, 1, 2, 0, 0));
            assertThat(run.publishes()).isEqualTo(new Publishes(30, 28, 2, 0, 0));
        }
    }

    @Test
    void aUserThatLeavesDuringAReconnectFirstGetsWhatItMissed() {
        ScriptedServer.Script cuts = (n, feed) -> {
            if (n == 9) {
                feed.cutEveryone();
            }
            feed.deliver(n);
        };
        try (ScriptedServer server = new ScriptedServer(cuts);
                OpenExperiment experiment = open(server, "sse", "30s")) {
            OpenUser reader = subscriber(experiment, NEWS);
            publish(experiment.run().newUser(true), NEWS, 10)
                    .exceptionally(unanswered -> null)
                    .join();
            reader.leave().join();

            RunResult run = experiment.finish(Optional.empty());

            assertThat(run.delivery()).isEqualTo(new Delivery(10, 10, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(run.recovery().reconnects()).isEqualTo(1);
            assertThat(run.reasons()).isEmpty();
        }
    }

    @Test
    void aDamagedMessageFromBeforeAUserJoinedIsNoFault() {
        ScriptedServer.Script replays = (n, feed) -> {
            if (n == 4) {
                feed.deliverCorrupted(0);
            }
            feed.deliver(n);
        };
        try (ScriptedServer server = new ScriptedServer(replays);
                OpenExperiment experiment = open(server, "sse", "30s")) {
            OpenUser backend = experiment.run().newUser(true);
            publish(backend, NEWS, 3).join();
            subscriber(experiment, NEWS);
            publish(backend, NEWS, 3).join();

            assertThat(experiment.finish(Optional.empty()).delivery())
                    .isEqualTo(new Delivery(3, 3, 0, 0, 0, 0, 0, 0, 0, 0));
        }
    }

    @Test
    void aSecretInATopicsNameIsHiddenInTheListOfFaults() {
        ScriptedServer.Script losesOne = (n, feed) -> {
            if (n != 1) {
                feed.deliver(n);
            }
        };
        OpenUser.Credentials member = new OpenUser.Credentials(name -> "hush-token", List.of());
        try (ScriptedServer server = new ScriptedServer(losesOne);
                OpenExperiment experiment = open(
                        Map.of(Setting.URL, server.url().toString(), Setting.DRAIN, "500ms"), Map.of("X-Who", "who"))) {
            OpenUser user = experiment.run().newUser(false);
            Duration span = Duration.ofMillis(30);
            user.subscribe("inbox-hush-token", member).join();
            user.publish("inbox-hush-token", Schedule.steady(100, 0, span), span, member)
                    .join();

            assertThat(experiment.finish(Optional.empty()).faults().first())
                    .extracting(FaultyDelivery::topic)
                    .containsExactly("inbox-***");
        }
    }

    @Test
    void messagesCanBeTheUsersOwn() throws IOException {
        Path line = Files.writeString(folder.resolve("line.txt"), "hello ${stamp} there");
        List<String> sent = new CopyOnWriteArrayList<>();
        ScriptedServer.Script noting = (n, feed) -> {
            sent.add(feed.text(n));
            feed.deliver(n);
        };
        try (ScriptedServer server = new ScriptedServer(noting);
                OpenExperiment experiment = open(
                        Map.of(Setting.URL, server.url().toString(), Setting.TEMPLATE, line.toString()), Map.of())) {
            publish(subscriber(experiment, NEWS), NEWS, 3).join();

            assertThat(experiment.finish(Optional.empty()).delivery())
                    .isEqualTo(new Delivery(3, 3, 0, 0, 0, 0, 0, 0, 0, 0));
            assertThat(sent).hasSize(3).allMatch(text -> text.matches("hello ~.+ there"));
        }
    }

    @Test
    void aStepThatCannotBeMadeSaysWhyAndShowsNoSecret() throws IOException {
        HttpServer tellsAll = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tellsAll.createContext("/", exchange -> {
            byte[] body = ("not " + exchange.getRequestURI()
                            + exchange.getRequestHeaders().get("X-Who")
                            + exchange.getRequestHeaders().get("Cookie"))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(403, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        tellsAll.start();
        Path file = Files.writeString(
                folder.resolve("own.yaml"),
                "url: http://127.0.0.1:1\nsse: /${topic}?as=${session.who}\npublish: {http: /}");
        String url = "http://127.0.0.1:" + tellsAll.getAddress().getPort();
        try (OpenExperiment experiment = open(
                Map.of(Setting.TARGETS, file.toString(), Setting.URL, url, Setting.TRANSPORTS, "sse"),
                Map.of("X-Who", "other"))) {
            OpenUser user = experiment.run().newUser(false);
            List<Cookies.Given> cookies = List.of(
                    new Cookies.Given("a", "hush-crumb", "127.0.0.1", true, "/", false),
                    new Cookies.Given("b", "elsewhere", "example.test", true, "/", false));

            assertThatThrownBy(user.subscribe(NEWS, new OpenUser.Credentials(name -> "hush " + name, cookies))::join)
                    .hasMessageEndingWith("403 (not /news?as=***[***][a=***])");
            assertThatThrownBy(user.subscribe(NEWS, NOBODY)::join)
                    .hasMessageEndingWith("${session.who} has no value in this user's session");
            assertThatThrownBy(user.subscribe(NEWS, new OpenUser.Credentials(name -> "a\nb", List.of()))::join)
                    .hasMessageContaining("line break");
            assertThatThrownBy(user.subscribe(" ", NOBODY)::join).hasMessageContaining("a topic's name must be");
            assertThatThrownBy(user.leave("sports")::join).hasMessageEndingWith("not on that topic");

            assertThat(experiment.objection(experiment.finish(Optional.empty())))
                    .get()
                    .asString()
                    .startsWith("3 clients could not connect");
        } finally {
            tellsAll.stop(0);
        }
        assertThat(Files.readString(folder.resolve("out/result.json")) + console)
                .doesNotContain("hush");
    }

    @Test
    void aSimulationThatIsCutShortLeavesAnUnfinishedResult() {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n))) {
            assertThatThrownBy(() -> open(server, "ws,sse", "1s")).hasMessageContaining("one value and not a list");
            try (OpenExperiment experiment = open(server, "ws", "1s")) {
                subscriber(experiment, NEWS);
            }
        }
        Result stored = ResultFile.read(folder.resolve("out"));
        assertThat(stored.complete()).isFalse();
        assertThat(stored.error()).isEqualTo("the simulation ended before its audit");
    }
}
