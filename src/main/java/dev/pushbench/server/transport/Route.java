package dev.pushbench.server.transport;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;

/** The service's own paths, and the one method that each takes. */
enum Route {
    PUBLISH(HttpMethod.POST),
    WS(HttpMethod.GET),
    SSE(HttpMethod.GET),
    LONG_POLL(HttpMethod.GET),
    POLL(HttpMethod.GET),
    ECHO(HttpMethod.POST),
    ECHO_WS(HttpMethod.GET);

    static final String TOPICS = "/topics/";

    private final String method;

    Route(HttpMethod method) {
        this.method = method.name();
    }

    String method() {
        return method;
    }

    static @Nullable Route of(String path) {
        int lastSlash = path.lastIndexOf('/');
        if (path.startsWith(TOPICS) && lastSlash >= TOPICS.length()) {
            return switch (path.substring(lastSlash + 1)) {
                case "messages" -> PUBLISH;
                case "ws" -> WS;
                case "sse" -> SSE;
                case "long-poll" -> LONG_POLL;
                case "poll" -> POLL;
                default -> null;
            };
        }
        return switch (path) {
            case "/echo" -> ECHO;
            case "/echo/ws" -> ECHO_WS;
            default -> null;
        };
    }
}
