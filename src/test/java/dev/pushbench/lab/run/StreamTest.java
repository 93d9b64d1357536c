package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.report.console.Summary;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;

/** The lab against models and gateways whose faults and delays are known. */
@Timeout(120)
class StreamTest {

    private static final Loops LOOPS = new Loops(2);
    private static final String DONE = "data: [DONE]\n\n";
    private static final String WORD = "data: {\"choices\":[{\"delta\":{\"content\":\"word \"}}]}\n\n";
    private static final Pattern CONTENT = Pattern.compile("\"content\":\"(~[^\"]+)\"");

    private static final String CHAT = """
            stream:
              url: /chat
              headers: {X-Request: '${client}.${seq}'}
              json: {stream: true, messages: [{role: user, content: '${message}'}]}
              token: {from-json: choices.0.delta.content}
              done: '\\[DONE\\]'
            """;

    /** Two clients send three requests each. */
    private static final String LOAD = "scenario=stream clients=2 rate=5 duration=600ms objective=p99=1m";

    @TempDir
    Path folder;

    /** Answers a request that is named as "client.count". */
    private interface Model {
        Publisher<Void> reply(String request, String body, HttpServerResponse response);
    }

    /** Which events a gateway sends in the place of the source's. */
    private interface Gateway {
        Flux<String> pass(String request, Flux<String> events);
    }

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    private <T> T against(String target, Model model, Function<Server, T> work) throws IOException {
        DisposableServer front = HttpServer.create()
                .host("127.0.0.1")
                .protocol(HttpProtocol.HTTP11, HttpProtocol.H2C)
                .handle((request, response) -> request.receive()
                        .aggregate()
                        .asString()
                        .defaultIfEmpty("")
                        .flatMapMany(body ->
                                model.reply(request.requestHeaders().get("X-Request", request.uri()), body, response)))
                .bindNow();
        Path file = Files.writeString(
                folder.resolve("model.yaml"), "url: http://127.0.0.1:" + front.port() + "\n" + target);
        try (Server server = Specs.server(file)) {
            return work.apply(server);
        } finally {
            front.disposeNow();
        }
    }

    private static Function<Server, RunResult> run(String options) {
        return server -> Watched.drive(Run.unmeasured(Specs.run(LOAD, options), server, LOOPS));
    }

    private static String check(Server server) {
        List<String> printed = new CopyOnWriteArrayList<>();
        return Check.passes(server, Duration.ofSeconds(10), printed::add) + "\n" + String.join("\n", printed);
    }

    private <T> T through(String target, Gateway gateway, Function<Server, T> work) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        return against(
                target + "  source-port: " + port,
                (request, body, response) -> response.sse()
                        .sendString(gateway.pass(
                                request,
                                HttpClient.newConnection()
                                        .post()
                                        .uri("http://127.0.0.1:" + port + "/v1/chat/completions")
                                        .send((head, out) -> out.sendString(Mono.just(body)))
                                        .responseContent()
                                        .asString()
                                        .concatMapIterable(text -> List.of(text.split("(?<=\n\n)"))))),
                work);
    }

    private static Flux<String> words(int count) {
        return Flux.just(WORD).repeat(count - 1);
    }

    private static String console(RunResult run) {
        return String.join(
                "\n", Summary.figures(new MadeResult().with(List.of(run)).build(), Path.of("out")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"http2=false", "http2=true"})
    void timesTheFirstTokenAndTheGapsOfRepliesThatOverlap(String wiring) throws IOException {
        // No reply ends before all six have begun, so a client that waited for its last one would never finish.
        CompletableFuture<Void> allBegun = new CompletableFuture<>();
        AtomicInteger begun = new AtomicInteger();
        RunResult run = against(
                CHAT,
                (request, body, response) -> {
                    if (begun.incrementAndGet() == 6) {
                        allBegun.complete(null);
                    }
                    return response.sse()
                            .sendString(Flux.concat(
                                    Mono.just(
                                            "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}]}\n\n"),
                                    Mono.just(WORD).delayElement(Duration.ofMillis(300)),
                                    words(9).delayElements(Duration.ofMillis(40)),
                                    Mono.fromFuture(allBegun, true).thenReturn(DONE)));
                },
                run(wiring));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.streams()).isEqualTo(new Streams(6, 6, 0, 0, 60, false));
        assertThat(run.firstTokenMs().count()).isEqualTo(6);
        assertThat(run.firstTokenMs().decode().getMinValue()).isBetween(299_000L, 600_000L);
        assertThat(run.latencyMs()).isEqualTo(run.firstTokenMs());
        assertThat(run.tokenGapMs().count()).isEqualTo(54);
        assertThat(run.tokenGapMs().p50()).isBetween(35.0, 80.0);
        assertThat(console(run))
                .contains("6 started, 6 finished, 0 truncated, 0 failed; 60 tokens", "All 6 expected replies arrived");
    }

    @Test
    void tellsTruncatedRepliesFromFailedOnes() throws IOException {
        RunResult run = against(
                CHAT,
                (request, body, response) -> switch (request) {
                    case "1.1" -> response.sse().sendString(words(3));
                    case "1.2" ->
                        response.sse()
                                .sendString(words(2))
                                .then(Mono.fromRunnable(() -> response.withConnection(
                                        connection -> connection.channel().close())))
                                .neverComplete();
                    case "1.3" -> response.status(429).sendString(Mono.just("slow down"));
                    case "2.1" ->
                        response.sse()
                                .sendString(
                                        Flux.just(WORD, "data: {\"error\":{\"message\":\"overloaded\"}}\n\n", DONE));
                    case "2.2" -> response.sse().sendString(words(1).concatWith(Flux.never()));
                    // It is whole, though its server never ends the body.
                    default ->
                        response.sse()
                                .sendString(words(4).concatWithValues(DONE))
                                .neverComplete();
                },
                run("drain=2s"));

        assertThat(run.streams()).isEqualTo(new Streams(6, 1, 2, 3, 11, false));
        assertThat(run.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(run.reasons())
                .anyMatch(reason -> reason.startsWith("2 of 6 replies truncated: after "))
                .anyMatch(reason -> reason.startsWith("3 of 6 replies failed: "));
        assertThat(run.publishes()).isEqualTo(new Publishes(6, 5, 1, 0, 0));
        assertThat(List.of(run.firstTokenMs().count(), run.firstTokenMs().missing()))
                .containsExactly(5L, 1L);
        assertThat(run.faults().first())
                .map(fault -> fault.client() + "." + (fault.sequence() + 1))
                .containsExactlyInAnyOrder("1.1", "1.2", "2.1", "2.2");
    }

    @Test
    void readsLinesOfJsonAfterALoginAndARedirectOnKeptConnections() throws IOException {
        AtomicInteger logins = new AtomicInteger();
        RunResult run = against(
                """
                before:
                  - {url: /login, save: {key: {from-json: key}}}
                stream:
                  url: /old?key=${saved.key}
                  json: {prompt: 'Why is the sky blue?'}
                  token: {from-json: response}
                  done: '"done":true'
                """,
                (request, body, response) -> switch (request) {
                    case "/login" ->
                        response.sendString(
                                Mono.just("{\"key\":\"opensesame\",\"n\":" + logins.incrementAndGet() + "}"));
                    case "/old?key=opensesame" ->
                        response.status(307).header("Location", "/new").send();
                    default ->
                        response.status(request.equals("/new") && body.contains("sky") ? 200 : 403)
                                .header("Content-Type", "application/x-ndjson")
                                .sendString(Flux.just(
                                        "{\"response\":\"a\",\"done\":false}\n{\"resp", "onse\":\"b\",\"done\":true}"));
                },
                run("rate=2 duration=1500ms"));

        assertThat(run.streams()).isEqualTo(new Streams(6, 6, 0, 0, 12, false));
        assertThat(logins).hasValue(2);
        // One for each login and one for each client, unless a slow machine made two replies overlap.
        assertThat(run.wire().connectionsOpened()).isLessThan(8);
    }

    @Test
    void aClientWhoseKeyHasRunOutLogsInAgainAndTheKeyStaysHidden() throws IOException {
        AtomicInteger logins = new AtomicInteger();
        RunResult run = against(
                """
                before:
                  - {url: /login, save: {who: {from-json: who}}}
                stream: /chat/${saved.who}
                """,
                (request, body, response) -> switch (request) {
                    case "/login" ->
                        response.sendString(Mono.just("{\"who\":\"sesame" + logins.incrementAndGet() + "\"}"));
                    case "/chat/sesame1" -> response.status(401).sendString(Mono.just("sesame1 has run out"));
                    default -> response.sse().sendString(words(2));
                },
                run("clients=1 rate=1 duration=2s"));

        assertThat(run.streams()).isEqualTo(new Streams(2, 1, 0, 1, 2, false));
        assertThat(run.reasons()).containsExactly("1 of 2 replies failed: the server answered 401 (*** has run out)");
    }

    @Test
    void repliesWithNoTokenAreNoPass() throws IOException {
        Model other =
                (request, body, response) -> response.sse().sendString(Flux.just("data: {\"text\":\"a\"}\n\n", DONE));

        assertThat(against(CHAT, other, run("clients=1")).reasons())
                .containsExactly(
                        "no reply had a token where the target's 'token' says; one had the event '{\"text\":\"a\"}'");
        assertThat(against(CHAT, other, StreamTest::check))
                .startsWith("false")
                .contains("FAILED at reply: it had no token where 'token' says; one event was '{\"text\":\"a\"}'");
    }

    @Test
    void showsTheDelayThatAGatewayAdds() throws IOException {
        RunResult run = through(
                CHAT,
                (request, events) -> events.delaySequence(Duration.ofMillis(400)),
                run("tokens=20 token-rate=25"));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.streams()).isEqualTo(new Streams(6, 6, 0, 0, 120, true));
        assertThat(run.delivery()).isEqualTo(new Delivery(120, 120, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.latencyMs().decode().getMinValue()).isBetween(399_000L, 440_000L);
        assertThat(run.latencyMs().p50()).isLessThan(500);
        assertThat(run.firstTokenMs().decode().getMinValue()).isGreaterThan(399_000L);
        assertThat(run.tokenGapMs().p50()).isBetween(30.0, 50.0);
        assertThat(console(run)).contains("All 120 expected tokens arrived, once and in order.");
    }

    /** The source's events are an opening, the tokens, one that says why it stopped, and the end. */
    @Test
    void namesEachTokenThatAGatewayLosesRepeatsSwapsOrChanges() throws IOException {
        CompletableFuture<String> strayed = new CompletableFuture<>();
        RunResult run = through(
                CHAT,
                (request, events) -> events.collectList().flatMapMany(all -> {
                    List<String> sent = new ArrayList<>(all);
                    switch (request) {
                        case "1.1" -> strayed.complete(sent.remove(1 + 3));
                        case "1.2" -> sent.add(1 + 5, sent.get(1 + 5));
                        case "1.3" -> Collections.swap(sent, 1 + 1, 1 + 2);
                        case "2.1" -> sent.subList(1 + 8, sent.size()).clear();
                        case "2.2" -> sent.set(1 + 4, sent.get(1 + 4).replace(". \"", "! \""));
                        default -> {
                            return Mono.fromFuture(strayed).concatWith(Flux.fromIterable(sent));
                        }
                    }
                    return Flux.fromIterable(sent);
                }),
                run("tokens=10 token-rate=1000"));

        assertThat(run.delivery()).isEqualTo(new Delivery(60, 57, 3, 1, 1, 1, 1, 1, 0, 2));
        assertThat(run.streams()).isEqualTo(new Streams(6, 5, 1, 0, 57, true));
        assertThat(run.faults().first())
                .map(fault -> fault.fault() + " " + fault.sequence() + " at " + fault.client())
                .containsExactlyInAnyOrder(
                        "lost 3 at 1",
                        "duplicated 5 at 1",
                        "reordered 1 at 1",
                        "lost 8 at 2",
                        "lost 9 at 2",
                        "corrupted 4 at 2",
                        "misrouted 3 at 2");
        assertThat(run.faults().first())
                .filteredOn(fault -> fault.sequence() == 3)
                .allMatch(fault -> strayed.join().contains(fault.stamp()));
    }

    @Test
    void aGatewayMayCutTheTextAnew() throws IOException {
        Gateway recutting = (request, events) -> events.mapNotNull(event -> CONTENT.matcher(event)
                        .results()
                        .map(found -> found.group(1))
                        .findAny()
                        .orElse(null))
                .collect(Collectors.joining())
                .flatMapIterable(
                        text -> List.of(text.split(request.startsWith("1.") ? "(?<=\\G.{7})" : "(?<=\\G.{40})")))
                .map(text -> WORD.replace("word ", text))
                .concatWithValues(DONE);

        RunResult run = through(CHAT, recutting, run("tokens=10 token-rate=1000"));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery().received()).isEqualTo(60);
    }

    @Test
    void aGatewayThatWaitsForTheWholeReplyIsChargedWithTheWait() throws IOException {
        Gateway pretending =
                (request, events) -> events.map(whole -> "data: " + whole.replace("\"message\"", "\"delta\"") + "\n\n")
                        .concatWithValues(DONE);

        RunResult run =
                through(CHAT.replace("stream: true", "stream: false"), pretending, run("tokens=11 token-rate=25"));

        assertThat(run.reasons()).isEmpty();
        assertThat(run.delivery().received()).isEqualTo(66);
        assertThat(run.firstTokenMs().decode().getMinValue()).isGreaterThan(399_000L);
        assertThat(run.latencyMs().p50()).isGreaterThan(150);
    }

    @Test
    void aReplyThatIsNotTheSourcesFails() throws IOException {
        RunResult run = through(
                CHAT, (request, events) -> request.equals("2.2") ? Flux.just(WORD, DONE) : events, run("tokens=2"));

        assertThat(run.streams()).isEqualTo(new Streams(6, 5, 0, 1, 10, true));
        assertThat(run.reasons())
                .singleElement()
                .asString()
                .startsWith("1 of 6 replies failed: the request never reached the lab's source");
    }

    @Test
    void checkAsksForOneReplyAndAuditsIt() throws IOException {
        assertThat(through(CHAT, (request, events) -> events, StreamTest::check))
                .startsWith("true")
                .contains("> POST /chat", "stream     ok: 10 tokens, as the lab's source sent them");
        assertThat(through(CHAT, (request, events) -> events.skip(3), StreamTest::check))
                .startsWith("false")
                .contains("stream     FAILED at reply: of the source's 10 tokens, 2 lost");
    }
}
