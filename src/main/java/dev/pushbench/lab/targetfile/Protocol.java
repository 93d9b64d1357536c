package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportTraits;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a server's clients talk to it.
 *
 * @param webRtc takes an offer; only its route and cursor count
 * @param gap marks an announced gap; its first group, if it has one, counts the missed messages
 */
public record Protocol(
        @Nullable Socket ws,
        @Nullable Socket sockJs,
        @Nullable EventStream sse,
        @Nullable Poll longPoll,
        @Nullable Poll poll,
        @Nullable Socket webRtc,
        Outlets publish,
        Outlets echo,
        @Nullable Pattern gap) {

    public boolean offers(TransportTraits transport) {
        return offers(
                Transport.valueOf(transport.name().toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    public boolean echoes(TransportTraits transport) {
        return echoes(
                Transport.valueOf(transport.name().toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    public boolean offers(Transport transport) {
        return switch (transport) {
            case WS -> ws != null;
            case SOCKJS -> sockJs != null;
            case SSE -> sse != null;
            case LONG_POLL -> longPoll != null;
            case POLL -> poll != null;
            case WEBRTC -> webRtc != null;
        };
    }

    /** Only for a transport that is a socket, and that the server offers. */
    public Socket socket(Transport transport) {
        return requireNonNull(transport == Transport.SOCKJS ? sockJs : ws);
    }

    /** An echo goes by WebSocket in WebSocket runs, and by HTTP in all others. */
    public boolean echoes(Transport transport) {
        return transport.isSocket() ? echo.socket != null : echo.http != null;
    }

    public record Route(Template url, Map<String, Template> headers) {}

    /**
     * A WebSocket and its session script.
     *
     * @param sockJs whether the route is a SockJS endpoint, and each message travels in its frames
     * @param error marks a message with which the server gives up on the session
     * @param cursor where a subscriber resumes; null if it cannot
     * @param stomp whether the server's messages carry STOMP frames, which need not begin and end with them
     */
    public record Socket(
            Route route,
            boolean sockJs,
            @Nullable String subprotocol,
            List<Step> opening,
            List<Reply> replies,
            @Nullable KeepAlive keepAlive,
            @Nullable Pattern error,
            @Nullable Cursor cursor,
            boolean stomp) {

        /** A socket whose messages stand for themselves. */
        public Socket(
                Route route,
                boolean sockJs,
                @Nullable String subprotocol,
                List<Step> opening,
                List<Reply> replies,
                @Nullable KeepAlive keepAlive,
                @Nullable Pattern error,
                @Nullable Cursor cursor) {
            this(route, sockJs, subprotocol, opening, replies, keepAlive, error, cursor, false);
        }
    }

    /**
     * Server-sent events.
     *
     * @param answersAtOnce whether the response's headers come without waiting for an event
     */
    public record EventStream(Route route, boolean answersAtOnce) {}

    public sealed interface Step {
        record Send(Template text) implements Step {}

        record Expect(Pattern pattern) implements Step {}
    }

    public record Reply(Pattern on, Template text) {}

    public record KeepAlive(Duration every, Template text) {}

    /**
     * A long or short poll.
     *
     * @param answersAtOnce whether the first poll is answered without waiting for a message
     * @param fullMessages a reply with this many messages, or more than {@code fullBytes}, was cut short
     */
    public record Poll(Route route, List<Cursor> cursors, boolean answersAtOnce, int fullMessages, int fullBytes) {
        /** In pushbench's own protocol. */
        public Poll limitedTo(int messages) {
            Route limited = new Route(route.url.plus("?limit=" + messages), route.headers);
            return new Poll(limited, cursors, answersAtOnce, messages, fullBytes);
        }
    }

    /**
     * A position that the server hands out, and the client sends back under {@code name}.
     *
     * @param first what to send before the server has handed out any
     */
    public record Cursor(
            Source source,
            String name,
            boolean inHeader,
            @Nullable String first) {}

    public sealed interface Source {
        record Json(List<String> path) implements Source {}

        record Match(Pattern pattern) implements Source {}

        record Header(String name) implements Source {}
    }

    /** The ways to hand the server a message. */
    public record Outlets(
            @Nullable SocketOutlet socket, @Nullable HttpOutlet http) {
        static final Outlets NONE = new Outlets(null, null);
    }

    /**
     * Sending on a WebSocket.
     *
     * @param socket the connection of a client that only sends
     * @param sharesSubscription whether a subscriber sends on the socket it already has
     * @param success marks the server's acknowledgements, which come in the order sent; null if it gives none
     */
    public record SocketOutlet(
            Socket socket,
            boolean sharesSubscription,
            Template frame,
            @Nullable Pattern success,
            @Nullable Pattern failure) {}

    /**
     * Sending by HTTP.
     *
     * @param statuses those that count as success; any of 200 to 299 if empty
     * @param idempotencyHeader the header by which the server knows a repeated request
     */
    public record HttpOutlet(
            String method,
            Route route,
            Template body,
            String contentType,
            Set<Integer> statuses,
            @Nullable Pattern success,
            @Nullable Pattern failure,
            @Nullable String idempotencyHeader) {}
}
