package dev.pushbench.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topics;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.util.UriUtils;

/** One HTTP request, with its parameters parsed on demand. Bad ones throw a {@link Refusal} that names them. */
public interface Request {
    Pattern DIGITS = Pattern.compile("[0-9]{1,9}");
    Pattern IDEMPOTENCY_KEY = Pattern.compile("\\p{Print}{1,255}");

    String method();

    /** Still percent-encoded. */
    String path();

    @Nullable
    String header(String name);

    /** From the query alone, never from a body. One without a value is empty. */
    @Nullable
    String parameter(String name);

    void setResponseHeader(String name, String value);

    default String topicName() {
        String path = path();
        return encodedTopicName(path.substring(Route.TOPICS.length(), path.lastIndexOf('/')));
    }

    static String encodedTopicName(String encoded) {
        try {
            return topicName(UriUtils.decode(encoded, UTF_8));
        } catch (IllegalArgumentException brokenEscape) {
            return topicName(encoded); // Which refuses it for its percent sign.
        }
    }

    static String topicName(String name) {
        if (!Topics.isValidName(name)) {
            throw Refusal.badRequest("A topic name has 1 to 128 of the characters A-Z a-z 0-9 . _ - and does not begin"
                    + " with a dot, unlike '" + name + "'");
        }
        return name;
    }

    default Start start() {
        String after = parameter("after");
        if (after == null) {
            return new Start.Head();
        }
        return after.equals("start") ? new Start.Oldest() : after("after must be 'start' or", after);
    }

    /** The header wins, since a browser reconnects to the URL that it first opened. */
    default Start eventStreamStart() {
        String lastEventId = header("Last-Event-ID");
        return lastEventId == null || lastEventId.isEmpty() ? start() : after("Last-Event-ID must be", lastEventId);
    }

    private static Start after(String rule, String text) {
        return new Start.After(Cursor.parse(text)
                .orElseThrow(() -> Refusal.badRequest(rule + " a cursor such as k3f9a1-42, not '" + text + "'")));
    }

    default @Nullable String idempotencyKey() {
        String key = header("Idempotency-Key");
        if (key != null && !IDEMPOTENCY_KEY.matcher(key).matches()) {
            throw Refusal.badRequest("Idempotency-Key must be 1 to 255 printable ASCII characters");
        }
        return key;
    }

    private int number(String name, int byDefault, int min, int max) {
        String text = parameter(name);
        if (text == null) {
            return byDefault;
        }
        int value = DIGITS.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (value < min || value > max) {
            throw Refusal.badRequest(
                    name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'");
        }
        return value;
    }

    private boolean flag(String name, boolean byDefault) {
        String text = parameter(name);
        if (text != null && !text.equals("true") && !text.equals("false")) {
            throw Refusal.badRequest(name + " must be true or false, not '" + text + "'");
        }
        return text == null ? byDefault : text.equals("true");
    }

    default int pollLimit() {
        return number("limit", 1000, 1, 10_000);
    }

    default int pollTimeoutSeconds() {
        return number("timeout", 25, 0, 120);
    }

    default boolean receives() {
        return flag("receive", true);
    }

    default boolean wantsAcks() {
        return flag("ack", false);
    }

    /** Refuses what is no WebSocket handshake; call it before taking anything that must be given back. */
    default void requireHandshake() {
        if (!"websocket".equalsIgnoreCase(header(HttpHeaders.UPGRADE))) {
            throw Refusal.badRequest("This route is a WebSocket, but the request has no 'Upgrade: websocket' header");
        }
        if (!requireNonNullElse(header(HttpHeaders.CONNECTION), "")
                .toLowerCase(Locale.ROOT)
                .contains("upgrade")) {
            throw Refusal.badRequest("The handshake has no 'Connection: Upgrade' header");
        }
        if (!"13".equals(header("Sec-WebSocket-Version"))) {
            setResponseHeader("Sec-WebSocket-Version", "13");
            throw new Refusal(HttpStatus.UPGRADE_REQUIRED, "Sec-WebSocket-Version must be 13");
        }
        if (header("Sec-WebSocket-Key") == null) {
            throw Refusal.badRequest("The handshake has no Sec-WebSocket-Key header");
        }
    }

    default void answerUncached() {
        setResponseHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    }

    /** Returns the type, which is fixed, so that a browser never renders what it was made to send. */
    default String answerAsEcho() {
        setResponseHeader("X-Content-Type-Options", "nosniff");
        return MediaType.APPLICATION_OCTET_STREAM_VALUE;
    }

    default void answerAsEventStream() {
        setResponseHeader(HttpHeaders.CONTENT_TYPE, MediaType.TEXT_EVENT_STREAM_VALUE);
        answerUncached();
        setResponseHeader("X-Accel-Buffering", "no");
    }
}
