package dev.pushbench.lab.target;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a server's Actuator. Whatever the server lacks or does not answer in time is simply absent. */
public final class Actuator {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final JsonMapper JSON = new JsonMapper();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final URI url;
    private final @Nullable String token;

    /** Memory in use after a full collection. */
    public record Memory(long heapBytes, @Nullable Long directBytes) {}

    Actuator(URI url, @Nullable String token) {
        this.url = url;
        this.token = token;
    }

    boolean isHealthy() {
        return call("GET", "health").isPresent();
    }

    public Meters meters() {
        return call("GET", "prometheus").map(Meters::parse).orElse(Meters.NONE);
    }

    public Optional<String> engine() {
        return json("GET", "info")
                .map(info -> info.path("pushbench").path("engine").asString(""))
                .filter(engine -> engine.matches("[a-z-]{1,40}"));
    }

    public Optional<Memory> collectGarbage() {
        return json("POST", "gc")
                .filter(memory -> memory.path("heapBytes").isNumber())
                .map(memory -> new Memory(
                        memory.path("heapBytes").asLong(),
                        memory.path("directBytes").isNumber()
                                ? memory.path("directBytes").asLong()
                                : null));
    }

    private Optional<JsonNode> json(String method, String endpoint) {
        try {
            return call(method, endpoint).map(JSON::readTree);
        } catch (JacksonException notJson) {
            return Optional.empty();
        }
    }

    private Optional<String> call(String method, String endpoint) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/actuator/" + endpoint))
                .method(method, HttpRequest.BodyPublishers.noBody());
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        var exchange = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = exchange.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            return response.statusCode() == 200 ? Optional.of(response.body()) : Optional.empty();
        } catch (ExecutionException | TimeoutException absent) {
            exchange.cancel(true);
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
