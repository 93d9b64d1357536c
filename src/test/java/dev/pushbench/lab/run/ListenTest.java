package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.Verdict;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;

/** The lab against a feed whose faults are known, and that nobody may publish to. */
@Timeout(120)
class ListenTest {
    private static final Loops LOOPS = new Loops(2);

    /** Two and a half seconds after the first client came, and so well within the load. */
    private static final int FAULTY = 125;

    private static final String SEQUENCED =
            "{each: items, sequence: {from-json: seq}, key: {from-json: symbol}, time: {from-json: sent}}";

    @TempDir
    Path folder;

    private final AtomicBoolean sentAnything = new AtomicBoolean();

    /** Which events a client gets in the place of the nth. */
    private interface Script {
        List<Integer> instead(int client, int n);
    }

    @AfterAll
    static void stopLoops() {
        LOOPS.close();
    }

    /** An event every 20 ms, under two keys in turn. The server's clock is off by the skew. */
    private RunResult listen(String transport, String events, long skewMillis, Script script) throws IOException {
        List<String> made = new CopyOnWriteArrayList<>();
        Flux<Integer> ticks = Flux.interval(Duration.ofMillis(20))
                .map(Long::intValue)
                .doOnNext(n -> made.add("{\"symbol\":\"%s\",\"seq\":%d,\"sent\":%d}"
                        .formatted(n % 2 == 0 ? "EUR" : "USD", 7000 + n / 2, System.currentTimeMillis() + skewMillis)))
                .take(1500)
                .cache();
        BiFunction<HttpServerRequest, Integer, String> frame = (request, n) -> "{\"next\":" + (n + 1) + ",\"items\":"
                + script.instead(Integer.parseInt(request.param("client")), n).stream()
                        .map(made::get)
                        .toList() + "}";
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .route(routes -> routes.route(
                                request -> !request.method().name().equals("GET"), (request, response) -> {
                                    sentAnything.set(true);
                                    return response.status(405).send();
                                })
                        .get(
                                "/sse/{client}",
                                (request, response) -> response.sse()
                                        .sendString(ticks.skip(made.size())
                                                .map(n -> "data:" + frame.apply(request, n) + "\n\n")))
                        .get(
                                "/ws/{client}",
                                (request, response) -> response.sendWebsocket((in, out) ->
                                        out.sendString(ticks.skip(made.size()).map(n -> frame.apply(request, n)))))
                        .get("/wait/{client}", (request, response) -> {
                            List<String> from = new QueryStringDecoder(request.uri())
                                    .parameters()
                                    .get("from");
                            return response.sendString(
                                    ticks.skip(from == null ? made.size() : Integer.parseInt(from.get(0)))
                                            .next()
                                            .map(n -> frame.apply(request, n)));
                        }))
                .bindNow();
        try {
            Path file = Files.writeString(folder.resolve("feed.yaml"), """
                    url: http://127.0.0.1:%d
                    sse: /sse/${client}
                    ws: /ws/${client}
                    long-poll: {url: '/wait/${client}', cursor: {from-json: next, to-query: from}}
                    events: %s
                    """.formatted(server.port(), events));
            RunSpec spec = Specs.run("scenario=listen clients=3 duration=3s objective=p99=1m transports=" + transport);
            return Watched.drive(Run.unmeasured(spec, Specs.server(file), LOOPS));
        } finally {
            server.disposeNow();
        }
    }

    private static List<Integer> faithful(int client, int n) {
        return List.of(n);
    }

    private static String answer(RunResult run) {
        return String.join(
                "\n", Answer.lines(new MadeResult().with(List.of(run)).build()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "sse", "long-poll"})
    void countsEachFaultByItsSequence(String transport) throws IOException {
        RunResult run = listen(transport, SEQUENCED, -500, (client, n) -> switch (n - FAULTY) {
            case 0 -> List.of();
            case 4 -> client == 2 ? List.of() : List.of(n);
            case 6 -> client == 1 ? List.of(n, n) : List.of(n);
            case 8 -> client == 3 ? List.of() : List.of(n);
            case 10 -> client == 3 ? List.of(n, n - 2) : List.of(n);
            default -> List.of(n);
        });

        assertThat(run.reasons()).containsExactly("4 lost", "1 duplicated", "1 reordered");
        assertThat(run.faults().first())
                .map(fault ->
                        fault.fault() + " " + fault.publisher() + " " + fault.sequence() + " at " + fault.client())
                .containsExactlyInAnyOrder(
                        "lost USD 7062 at 1",
                        "lost USD 7062 at 2",
                        "lost USD 7062 at 3",
                        "lost USD 7064 at 2",
                        "duplicated USD 7065 at 1",
                        "reordered USD 7066 at 3");
        assertThat(List.of(run.faults().lostForEveryone(), run.faults().lostForSome()))
                .containsExactly(1L, 1L);
        assertThat(run.latencyMs().decode().getMinValue()).isBetween(499_000L, 550_000L);
        assertThat(run.spreadMs().decode().getMinValue()).isZero();
        assertThat(run.spreadMs().count()).isEqualTo(run.latencyMs().count());
        assertThat(run.seconds("drain")).isLessThan(10);
        assertThat(sentAnything).isFalse();
        assertThat(answer(run)).contains("rests on the server's clock");
    }

    @Test
    void withNoSequenceClientsAreComparedWithEachOther() throws IOException {
        RunResult run = listen("sse", "{each: items}", 0, (client, n) -> switch (n - FAULTY) {
            case 0 -> List.of();
            case 4 -> client == 2 ? List.of() : List.of(n);
            case 6 -> List.of(n, n);
            default -> List.of(n);
        });

        assertThat(run.reasons()).containsExactly("1 lost");
        assertThat(run.latencyMs()).isNull();
        assertThat(run.spreadMs().count()).isEqualTo(run.delivery().received());
        assertThat(answer(run)).contains("A message that nobody got cannot be seen");
    }

    @Test
    void aClockThatIsAheadGivesNoLatencyAndFailsNothing() throws IOException {
        RunResult run = listen("ws", SEQUENCED, 5000, ListenTest::faithful);

        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.latencyMs()).isNull();
        assertThat(run.series()).map(Sample::p50Ms).containsOnlyNulls();
        assertThat(run.feed().clockAheadMs()).isBetween(4900.0, 5000.0);
        assertThat(run.seconds("drain")).isLessThan(3);
    }

    @Test
    void aFeedThatCannotBeReadIsNoPass() throws IOException {
        RunResult run = listen("sse", "{sequence: {from-json: number}}", 0, ListenTest::faithful);

        assertThat(run.reasons())
                .singleElement()
                .asString()
                .startsWith("no client got an event during the load; the last that came was '{\"next\":");
    }
}
