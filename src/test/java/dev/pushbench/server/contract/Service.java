package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running service as a client sees it. Nothing here or in the other test clients shares code with the server. */
class Service {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final AtomicInteger TOPICS = new AtomicInteger();

    final int port;
    final Wiring wiring;
    final HttpClient http;

    Service(int port) {
        this(port, Wiring.PLAIN);
    }

    Service(int port, Wiring wiring) {
        this.port = port;
        this.wiring = wiring;
        this.http = wiring.newClient();
    }

    static String freshTopic() {
        return "t" + TOPICS.incrementAndGet();
    }

    static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    boolean has(Via via) {
        return !via.isWebTransport();
    }

    URI uri(String path) {
        return URI.create((wiring.tls() ? "https" : "http") + "://127.0.0.1:" + port + path);
    }

    HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path)).timeout(PATIENCE);
        return headers.length == 0 ? request : request.headers(headers);
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return sendAsync(request).join();
    }

    CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest.Builder request) {
        return sendAsync(request, HttpResponse.BodyHandlers.ofString());
    }

    <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        return http.sendAsync(request.build(), body).thenApply(response -> {
            assertThat(response.version()).isEqualTo(wiring.version());
            return response;
        });
    }

    HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers));
    }

    HttpResponse<String> post(String path, byte[] body, String... headers) {
        return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    /** Returns the message's id. */
    String publish(String topic, String text) {
        HttpResponse<String> response = post("/topics/" + topic + "/messages", text.getBytes(UTF_8));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return json(response.body()).get("id").asString();
    }

    String head(String topic) {
        return json(get("/topics/" + topic + "/poll").body()).get("cursor").asString();
    }

    /** Reads one series, named without its {@code pushbench_} prefix, from the Prometheus page. */
    double meter(String series) {
        String start = "pushbench_" + series + " ";
        return get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No series " + start));
    }

    double meter(String name, Via via) {
        return meter(name + "{transport=\"" + via.path + "\"}");
    }

    double disconnects(String reason) {
        return meter("disconnects_total{reason=\"" + reason + "\"}");
    }

    double budget(String meter, String direction) {
        return meter("budget_" + meter + "{direction=\"" + direction + "\"}");
    }

    void awaitEmptyBudget() {
        eventually(() -> assertThat(List.of(budget("used_bytes", "inbound"), budget("used_bytes", "outbound")))
                .containsOnly(0.0));
    }

    void awaitSubscribers(Via via, int count) {
        eventually(() -> assertThat(meter("subscribers", via)).isEqualTo(count));
    }

    static void assertProblem(HttpResponse<String> response, int status, String detail) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(json(response.body()).get("detail").asString()).contains(detail);
    }
}
