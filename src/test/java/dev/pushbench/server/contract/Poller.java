package dev.pushbench.server.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.Queue;
import tools.jackson.databind.JsonNode;

/** Polls whenever its reader wants more. */
final class Poller extends Subscriber {
    private final Service service;
    private final String path;
    private final Queue<JsonNode> received = new ArrayDeque<>();
    private String cursor;

    Poller(Service service, String path, String after) {
        this.service = service;
        this.path = path;
        cursor = after;
        if (after == null) {
            poll("");
            assertThat(received).isEmpty();
        }
        readyCursor = cursor;
    }

    @Override
    JsonNode next() {
        long deadline = System.nanoTime() + Service.PATIENCE.toNanos();
        while (received.isEmpty()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for a message")
                    .isPositive();
            poll("?after=" + cursor);
        }
        return received.remove();
    }

    private void poll(String query) {
        HttpResponse<String> response = service.get(path + query);
        if (response.statusCode() == 503 && response.body().contains("pushbench.memory-budget")) {
            return;
        }
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        JsonNode reply = Service.json(response.body());
        if (reply.has("gap")) {
            received.add(reply.get("gap"));
        }
        reply.get("messages").forEach(received::add);
        cursor = reply.get("cursor").asString();
    }

    @Override
    public void close() {
        received.clear();
    }
}
