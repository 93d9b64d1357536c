package dev.pushbench.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A push server behind each of the logins of the manual. It checks them as strictly as the real ones do, and all that it
 * hands out starts with {@link #HANDED_OUT}.
 */
public final class LoginServer implements AutoCloseable {
    public static final String HANDED_OUT = "hush";
    public static final String CLIENT_SECRET = "cl13nt+s3cret";
    public static final String PASSWORD = "pa55 w&rd";

    private static final JsonMapper JSON = new JsonMapper();
    private static final String RECORD_SEPARATOR = "\u001e";

    /** How long each ticket takes. */
    public volatile Duration ticketDelay = Duration.ZERO;

    private final LoopResources thread = LoopResources.create("logins", 1, true);
    private final Map<String, Sinks.Many<String>> rooms = new HashMap<>();
    private final Map<String, String> csrfBySession = new HashMap<>();
    private final Set<String> signedIn = new HashSet<>();
    private final Set<String> accessTokens = new HashSet<>();
    private final Set<String> tickets = new HashSet<>();
    private final DisposableServer server;

    public LoginServer() {
        server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(thread)
                .route(routes -> routes.get("/login", this::loginPage)
                        .post("/login", this::logIn)
                        .get("/home", (request, response) -> page(request, response, "Sign out"))
                        .post("/oauth/token", this::token)
                        .post("/tickets", this::ticket)
                        .post("/chat/negotiate", this::negotiate)
                        .post("/scaled/negotiate", this::sendElsewhere)
                        .get("/events/{room}", this::events)
                        .post("/messages/{room}", this::publish)
                        .get("/socket/{room}", this::socket)
                        .get("/chat", this::hub))
                .bindNow();
    }

    public String url() {
        return "http://127.0.0.1:" + server.port();
    }

    /** It needs encoding in a URL and a form. */
    private static String fresh() {
        return HANDED_OUT + "+" + UUID.randomUUID() + "/=";
    }

    private static String issue(Set<String> valid) {
        String value = fresh();
        valid.add(value);
        return value;
    }

    private static String parameter(String uri, String name) {
        return new QueryStringDecoder(uri)
                .parameters()
                .getOrDefault(name, List.of(""))
                .get(0);
    }

    private static String session(HttpServerRequest request) {
        return request.requestHeaders().get("Cookie", "").replace("session=", "");
    }

    private static Mono<Void> send(HttpServerResponse response, String text) {
        return response.sendString(Mono.just(text)).then();
    }

    /** It escapes as .NET does. */
    private static Mono<Void> json(HttpServerResponse response, Map<String, ?> fields) {
        return send(response, JSON.writeValueAsString(fields).replace("+", "\\u002B"));
    }

    private static Mono<Void> refuse(HttpServerResponse response) {
        return send(response.status(401), "who are you?");
    }

    private Sinks.Many<String> room(String name) {
        return rooms.computeIfAbsent(name, unused -> Sinks.many().multicast().directBestEffort());
    }

    private Flux<String> messages(String room) {
        return room(room).asFlux().onBackpressureBuffer();
    }

    private Mono<Void> loginPage(HttpServerRequest request, HttpServerResponse response) {
        String session = UUID.randomUUID().toString();
        csrfBySession.put(session, fresh());
        return send(response.header("Set-Cookie", "session=" + session + "; Path=/"), form(session, "Sign in"));
    }

    private Mono<Void> page(HttpServerRequest request, HttpServerResponse response, String button) {
        return send(response, form(session(request), button));
    }

    private String form(String session, String button) {
        return "<form><input name=\"_csrf\" type=\"hidden\" value=\"" + csrfBySession.get(session) + "\">" + button
                + "</form>";
    }

    /** Like Spring Security, it changes the session and its token, and answers a wrong password with a redirect too. */
    private Mono<Void> logIn(HttpServerRequest request, HttpServerResponse response) {
        return request.receive().aggregate().asString().flatMap(form -> {
            if (!parameter("?" + form, "_csrf").equals(csrfBySession.remove(session(request)))) {
                return response.status(403).send();
            }
            if (!parameter("?" + form, "password").equals(PASSWORD)) {
                return response.sendRedirect("/login?error");
            }
            String session = UUID.randomUUID().toString();
            signedIn.add(session);
            csrfBySession.put(session, fresh());
            return response.header("Set-Cookie", "session=" + session + "; Path=/")
                    .sendRedirect("/home");
        });
    }

    private Mono<Void> token(HttpServerRequest request, HttpServerResponse response) {
        return request.receive()
                .aggregate()
                .asString()
                .flatMap(form -> parameter("?" + form, "grant_type").equals("client_credentials")
                                && parameter("?" + form, "client_secret").equals(CLIENT_SECRET)
                        ? json(response, Map.of("access_token", issue(accessTokens), "expires_in", 3600))
                        : json(response.status(400), Map.of("error", "invalid_client")));
    }

    private boolean hasToken(HttpServerRequest request) {
        return accessTokens.contains(
                request.requestHeaders().get("Authorization", "").replace("Bearer ", ""));
    }

    private Mono<Void> ticket(HttpServerRequest request, HttpServerResponse response) {
        return request.requestHeaders().contains("Authorization", "Bearer " + PASSWORD, false)
                ? json(response, Map.of("data", List.of(Map.of("pass", issue(tickets)))))
                        .delaySubscription(ticketDelay)
                : refuse(response);
    }

    private Mono<Void> negotiate(HttpServerRequest request, HttpServerResponse response) {
        return json(response, Map.of("negotiateVersion", 1, "connectionToken", issue(tickets)));
    }

    private Mono<Void> sendElsewhere(HttpServerRequest request, HttpServerResponse response) {
        String place = url() + "/chat?id=" + URLEncoder.encode(issue(tickets), UTF_8);
        return json(response, Map.of("url", place, "accessToken", issue(accessTokens)));
    }

    private Mono<Void> events(HttpServerRequest request, HttpServerResponse response) {
        if (!hasToken(request) && !signedIn.contains(session(request))) {
            return refuse(response);
        }
        return response.sse()
                .sendString(Flux.merge(
                        messages(request.param("room")).map(text -> "data: " + text + "\n\n"), Flux.just(":\n\n")))
                .then();
    }

    private Mono<Void> publish(HttpServerRequest request, HttpServerResponse response) {
        boolean fromPage = signedIn.contains(session(request))
                && csrfBySession
                        .get(session(request))
                        .equals(request.requestHeaders().get("X-CSRF-TOKEN"));
        if (!fromPage && !hasToken(request)) {
            return refuse(response);
        }
        return request.receive()
                .aggregate()
                .asString()
                .doOnNext(room(request.param("room"))::tryEmitNext)
                .then();
    }

    private Mono<Void> socket(HttpServerRequest request, HttpServerResponse response) {
        if (!tickets.remove(parameter(request.uri(), "ticket"))) {
            return refuse(response);
        }
        String room = request.param("room");
        return response.sendWebsocket((in, out) -> out.sendString(Flux.merge(
                messages(room),
                in.receive().asString().doOnNext(room(room)::tryEmitNext).ignoreElements())));
    }

    private Mono<Void> hub(HttpServerRequest request, HttpServerResponse response) {
        if (!tickets.remove(parameter(request.uri(), "id"))) {
            return refuse(response);
        }
        return response.sendWebsocket((in, out) ->
                out.sendString(in.receive().asString().flatMap(this::invoke).map(text -> text + RECORD_SEPARATOR)));
    }

    private Flux<String> invoke(String frame) {
        if (!frame.endsWith(RECORD_SEPARATOR)) {
            return Flux.error(new IllegalArgumentException("Message is incomplete."));
        }
        JsonNode call = JSON.readTree(frame.replace(RECORD_SEPARATOR, ""));
        String room = call.path("arguments").path(0).asString("");
        return switch (call.path("target").asString("")) {
            case "Join" ->
                messages(room).map(text -> "{\"type\":1,\"target\":\"Said\",\"arguments\":[\"" + text + "\"]}");
            case "Say" -> {
                room(room).tryEmitNext(call.path("arguments").path(1).asString());
                yield Flux.empty();
            }
            default -> call.has("protocol") ? Flux.just("{}") : Flux.empty();
        };
    }

    @Override
    public void close() {
        server.disposeNow();
        thread.disposeLater(Duration.ZERO, Duration.ofSeconds(5)).block();
    }
}
