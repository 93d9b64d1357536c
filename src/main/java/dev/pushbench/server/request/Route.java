package dev.pushbench.server.request;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;

/** The service's own paths, and the one method that each takes. SockJS judges its methods itself. */
public enum Route {
    PUBLISH(HttpMethod.POST),
    WS(HttpMethod.GET),
    SSE(HttpMethod.GET),
    LONG_POLL(HttpMethod.GET),
    POLL(HttpMethod.GET),
    WEBRTC(HttpMethod.POST),
    WEBRTC_SESSION(HttpMethod.DELETE),
    STOMP(HttpMethod.GET),
    STOMP_SOCKJS(null),
    SOCKJS(null),
    ECHO(HttpMethod.POST),
    ECHO_WS(HttpMethod.GET),
    WEBTRANSPORT(HttpMethod.GET);

    public static final String STOMP_PATH = "/stomp";

    static final String TOPICS = "/topics/";

    private static final Pattern SESSION = Pattern.compile(TOPICS + "[^/]*/webrtc/[^/]+");
    private static final Pattern SOCKJS_PATH = Pattern.compile("(?:/stomp|/topics/([^/]*))/sockjs(/.*|)");

    private final @Nullable String method;

    Route(@Nullable HttpMethod method) {
        this.method = method == null ? null : method.name();
    }

    public void requireMethod(Request request) {
        if (method != null && !request.method().equals(method)) {
            request.setResponseHeader(HttpHeaders.ALLOW, method);
            throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED, "This route takes only " + method);
        }
    }

    /** Where the bytes of its requests and answers are counted, if anywhere. */
    public @Nullable ByteCounters counters(Meters meters) {
        return switch (this) {
            case PUBLISH -> meters.publishBytes();
            case WS -> meters.of(Transport.WS).bytes();
            case SSE -> meters.of(Transport.SSE).bytes();
            case LONG_POLL -> meters.of(Transport.LONG_POLL).bytes();
            case POLL -> meters.of(Transport.POLL).bytes();
            case WEBRTC, WEBRTC_SESSION -> meters.of(Transport.WEBRTC).bytes();
            case STOMP, STOMP_SOCKJS -> meters.of(Transport.STOMP).bytes();
            case SOCKJS -> meters.of(Transport.SOCKJS).bytes();
            case ECHO, ECHO_WS, WEBTRANSPORT -> null;
        };
    }

    public static @Nullable Route of(String path) {
        int lastSlash = path.lastIndexOf('/');
        if (path.startsWith(TOPICS) && lastSlash >= TOPICS.length()) {
            return switch (path.substring(lastSlash + 1)) {
                case "messages" -> PUBLISH;
                case "ws" -> WS;
                case "sse" -> SSE;
                case "long-poll" -> LONG_POLL;
                case "poll" -> POLL;
                case "webrtc" -> WEBRTC;
                default ->
                    SESSION.matcher(path).matches()
                            ? WEBRTC_SESSION
                            : SOCKJS_PATH.matcher(path).matches() ? SOCKJS : null;
            };
        }
        return switch (path) {
            case "/echo" -> ECHO;
            case "/echo/ws" -> ECHO_WS;
            case "/webtransport" -> WEBTRANSPORT;
            case STOMP_PATH -> STOMP;
            default -> SOCKJS_PATH.matcher(path).matches() ? STOMP_SOCKJS : null;
        };
    }

    /** The topic in the path of a {@link #SOCKJS} request. */
    public static String sockJsTopic(String path) {
        return Request.encodedTopicName(SOCKJS_PATH.matcher(path).replaceFirst("$1"));
    }

    /** What follows {@code /sockjs} in the path of a SockJS request. */
    public static String withinSockJs(String path) {
        return SOCKJS_PATH.matcher(path).replaceFirst("$2");
    }
}
