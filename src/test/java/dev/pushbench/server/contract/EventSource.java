package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Reads server-sent events, and checks that each one's name and id agree with its JSON. */
final class EventSource extends Subscriber {
    final HttpURLConnection connection;
    final BufferedReader lines;

    EventSource(Service service, String path, String... headers) throws IOException {
        connection = (HttpURLConnection) service.uri(path).toURL().openConnection();
        connection.setReadTimeout((int) Service.PATIENCE.toMillis());
        for (int i = 0; i < headers.length; i += 2) {
            connection.setRequestProperty(headers[i], headers[i + 1]);
        }
        lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
    }

    @Override
    JsonNode next() throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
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
        connection.disconnect();
    }
}
