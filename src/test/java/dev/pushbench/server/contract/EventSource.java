package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** Reads server-sent events, and checks that each one's name and id agree with its JSON. */
final class EventSource extends Subscriber {
    final HttpHeaders headers;

    private final InputStream body;
    private final BufferedReader lines;

    EventSource(Service service, String path, String... headers) {
        HttpResponse<InputStream> response = service.sendAsync(
                        service.request(path, headers), HttpResponse.BodyHandlers.ofInputStream())
                .join();
        assertThat(response.statusCode()).isEqualTo(200);
        this.headers = response.headers();
        body = response.body();
        lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    }

    /** The JDK's client has no timeout for a body, but closing it ends a read. */
    String readLine() throws IOException {
        CompletableFuture<Boolean> read = new CompletableFuture<>();
        read.completeOnTimeout(false, Service.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        close();
                    }
                });
        try {
            return lines.readLine();
        } finally {
            read.complete(true);
        }
    }

    @Override
    JsonNode next() throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String line = readLine(); line != null; line = readLine()) {
            if (line.isEmpty() && !fields.isEmpty()) {
                JsonNode json = Service.json(fields.get("data"));
                assertThat(fields.getOrDefault("event", ""))
                        .isEqualTo(json.path("notice").asString(""));
                assertThat(fields.get("id"))
                        .isEqualTo(
                                json.get(json.has("notice") ? "cursor" : "id").asString());
                return json;
            }
            int colon = line.indexOf(':');
            if (colon > 0) {
                assertThat(fields.put(line.substring(0, colon), line.substring(colon + 1)))
                        .isNull();
            }
        }
        throw new EOFException("The stream ended");
    }

    @Override
    public void close() {
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
