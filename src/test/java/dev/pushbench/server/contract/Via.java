package dev.pushbench.server.contract;

import java.io.IOException;

/** The four transports. */
enum Via {
    WS("ws"),
    SSE("sse"),
    LONG_POLL("long-poll"),
    POLL("poll");

    final String path;

    Via(String path) {
        this.path = path;
    }

    /** Returns once the subscription stands. {@code after} may be null. */
    Subscriber subscribe(Service service, String topic, String after) throws IOException {
        String url = "/topics/" + topic + "/" + path;
        String query = after == null ? "" : "?after=" + after;
        return switch (this) {
            case WS -> new JdkWebSocket(service, url + query).awaitReady();
            case SSE -> new EventSource(service, url + query).awaitReady();
            case LONG_POLL, POLL -> new Poller(service, url, after);
        };
    }
}
