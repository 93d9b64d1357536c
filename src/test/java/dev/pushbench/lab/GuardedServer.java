package dev.pushbench.lab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.WebsocketServerSpec;
import reactor.netty.resources.LoopResources;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Somebody else's push server. It wants a token for each user, refuses with 200 and an error that quotes the token,
 * and shows its cost only through Prometheus, where each of two nodes uses 1 ms of CPU for each message it takes.
 */
public final class GuardedServer implements AutoCloseable {
    public static final String ADMIN_KEY = "adm1n-k3y";

    private static final JsonMapper JSON = new JsonMapper();
    private static final String TARGET = """
            url: http://127.0.0.1:%d
            version: "2.1"
            history: everything
            users: users.csv
            headers:
              X-Pass: ${user.token}
            ws:
              url: /socket
              subprotocol: guarded.v1
              open:
                - expect: ^hello
                - send: {op: login, as: '${user.token}', room: '${topic}'}
                - expect: ^welcome
              replies:
                - {expect: '^ping$', send: {op: pong}}
              keep-alive: {every: 100ms, send: {op: alive}}
            sse: /events?room=${topic}&t=${user.token}
            long-poll:
              url: /wait?room=${topic}
              cursor: {from-header: X-Next, to-query: from}
            publish:
              ws:
                send: {op: say, text: '${message}'}
                success: ^said
                failure: ^denied
              http:
                url: /say
                method: put
                form: {room: '${topic}', text: '${message}', note: a&b=c}
                success: '"ok":true'
            prometheus:
              - {url: /metrics, headers: {X-Api-Key: %2$s}}
              - {url: /metrics, headers: {X-Api-Key: %2$s}}
            """;

    public final Set<String> usersSeen = ConcurrentHashMap.newKeySet();
    public final Set<String> operationsSeen = ConcurrentHashMap.newKeySet();
    public final Set<String> cookiesSeen = ConcurrentHashMap.newKeySet();

    private final LoopResources thread = LoopResources.create("guarded", 1, true);
    private final Map<String, Room> rooms = new HashMap<>();
    private final AtomicInteger taken = new AtomicInteger();
    private final IntPredicate refuses;
    private final DisposableServer server;
    private int offered;

    private static final class Room {
        final List<String> log = new ArrayList<>();
        final Sinks.Many<String> all = Sinks.many().replay().all();

        Flux<String> fromNow() {
            return all.asFlux().skip(log.size());
        }
    }

    /** It refuses the nth message, counted from 0 without probes, if the predicate says so. */
    public GuardedServer(IntPredicate refuses) {
        this.refuses = refuses;
        this.server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(thread)
                .route(routes -> routes.get("/socket", this::socket)
                        .get("/events", (request, response) -> events(request, response, Flux.empty()))
                        .get(
                                "/shy-events",
                                (request, response) -> room(parameter(request.uri(), "room"))
                                        .fromNow()
                                        .next()
                                        .flatMap(first -> events(request, response, Flux.just(first))))
                        .get("/wait", this::longPoll)
                        .put("/say", this::say)
                        .get("/metrics", this::metrics))
                .bindNow();
    }

    /** It needs encoding in a URL, in JSON and in a header. */
    public static String token(int user) {
        return "s3cret+/é€\"" + user;
    }

    /** Writes its target file, and a CSV file of ten users beside it. */
    public Path describe(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("users.csv"),
                IntStream.rangeClosed(1, 10)
                        .mapToObj(user -> user + ",\"" + token(user).replace("\"", "\"\"") + "\"\n")
                        .collect(Collectors.joining("", "id,token\n", "")));
        return Files.writeString(folder.resolve("guarded.yaml"), TARGET.formatted(server.port(), ADMIN_KEY));
    }

    private Room room(String name) {
        return rooms.computeIfAbsent(name, unused -> new Room());
    }

    private boolean admits(String token) {
        usersSeen.add(token);
        return IntStream.rangeClosed(1, 10).anyMatch(user -> token(user).equals(token));
    }

    private boolean publish(String name, String text) {
        if (!text.startsWith("~VVV") && refuses.test(offered++)) {
            return false;
        }
        taken.incrementAndGet();
        room(name).log.add(text);
        room(name).all.tryEmitNext(text).orThrow();
        return true;
    }

    private static String pass(HttpServerRequest request) {
        return new String(request.requestHeaders().get("X-Pass").getBytes(ISO_8859_1), UTF_8);
    }

    private static String parameter(String uri, String name) {
        return new QueryStringDecoder(uri)
                .parameters()
                .getOrDefault(name, List.of(""))
                .get(0);
    }

    private Mono<Void> socket(HttpServerRequest request, HttpServerResponse response) {
        String[] login = new String[2];
        return response.sendWebsocket(
                (in, out) -> out.sendString(in.receive()
                        .asString()
                        .map(JSON::readTree)
                        .flatMap(command -> answer(command, login))
                        .startWith("hello")),
                WebsocketServerSpec.builder().protocols("guarded.v1").build());
    }

    private Flux<String> answer(JsonNode command, String[] login) {
        String operation = command.path("op").asString();
        operationsSeen.add(operation);
        return switch (operation) {
            case "login" -> {
                login[0] = command.path("as").asString();
                login[1] = command.path("room").asString();
                yield admits(login[0])
                        ? room(login[1]).fromNow().startWith("welcome", "ping")
                        : Flux.just("who is " + login[0] + "?");
            }
            case "say" -> Flux.just(publish(login[1], command.path("text").asString()) ? "said" : "denied " + login[0]);
            default -> Flux.empty();
        };
    }

    private Mono<Void> events(HttpServerRequest request, HttpServerResponse response, Flux<String> first) {
        String token = parameter(request.uri(), "t");
        if (!admits(token)) {
            return response.status(403).sendString(Mono.just("no " + token)).then();
        }
        return response.header("Set-Cookie", "node=n" + token.replaceAll(".*\"", "") + "; Path=/")
                .sse()
                .sendString(room(parameter(request.uri(), "room"))
                        .fromNow()
                        .startWith(first)
                        .map(text -> "data: " + text + "\n\n")
                        .startWith(":\n\n"))
                .then();
    }

    private Mono<Void> longPoll(HttpServerRequest request, HttpServerResponse response) {
        if (!admits(pass(request))) {
            return response.status(403).send();
        }
        Room room = room(parameter(request.uri(), "room"));
        String cursor = parameter(request.uri(), "from");
        int from = cursor.isEmpty() ? room.log.size() : Integer.parseInt(cursor);
        return room.all
                .asFlux()
                .skip(from)
                .next()
                .flatMap(text -> response.header("X-Next", String.valueOf(from + 1))
                        .sendString(Mono.just(text))
                        .then());
    }

    private Mono<Void> say(HttpServerRequest request, HttpServerResponse response) {
        String token = pass(request);
        cookiesSeen.add(token + " " + request.requestHeaders().get("Cookie"));
        return response.sendString(request.receive().aggregate().asString().map(form -> {
                    boolean ok = admits(token)
                            && parameter("?" + form, "note").equals("a&b=c")
                            && publish(parameter("?" + form, "room"), parameter("?" + form, "text"));
                    return JSON.writeValueAsString(ok ? Map.of("ok", true) : Map.of("error", "not now, " + token));
                }))
                .then();
    }

    private Mono<Void> metrics(HttpServerRequest request, HttpServerResponse response) {
        return ADMIN_KEY.equals(request.requestHeaders().get("X-Api-Key"))
                ? response.sendString(Mono.just("process_cpu_seconds_total " + (7 + taken.get() / 1000.0)
                                + "\nprocess_resident_memory_bytes 5.0e7\n"))
                        .then()
                : response.status(401).send();
    }

    @Override
    public void close() {
        server.disposeNow();
        thread.disposeLater(Duration.ZERO, Duration.ofSeconds(5)).block();
    }
}
