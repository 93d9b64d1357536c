package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.rtc.Reliability;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How a server's clients talk to it.
 *
 * @param routes what each transport has read from its section, by the transport's name
 * @param gap marks an announced gap; its first group, if it has one, counts the missed messages
 * @param events how to read the server's own messages
 * @param stream the request whose reply is streamed
 */
public record Protocol(
        Map<String, Record> routes,
        Outlets publish,
        Outlets echo,
        @Nullable Pattern gap,
        @Nullable Events events,
        @Nullable StreamRoute stream) {
    Protocol with(@Nullable StreamRoute streamed) {
        return new Protocol(routes, publish, echo, gap, events, streamed);
    }

    /** A server that takes no messages can only be listened to. */
    public boolean publishes() {
        return !publish.equals(Outlets.NONE);
    }

    public boolean offers(TransportTraits transport) {
        return routes.containsKey(transport.name());
    }

    @API(status = INTERNAL)
    public boolean offersAny(Capability capability) {
        return TransportRegistry.with(capability).stream().anyMatch(this::offers);
    }

    /** Only for a transport that the server offers. */
    public <R> R route(TransportTraits transport, Class<R> type) {
        return type.cast(requireNonNull(routes.get(transport.name())));
    }

    /** The route of a transport whose clients exchange frames; empty for any other, and for one that is not offered. */
    @API(status = INTERNAL)
    public Optional<Socket> session(TransportTraits transport) {
        return routes.get(transport.name()) instanceof Socket socket ? Optional.of(socket) : Optional.empty();
    }

    /** An echo goes by socket in the runs of a socket, in a framing's session where there is one, and else by HTTP. */
    public boolean echoes(TransportTraits transport) {
        if (echo.own.containsKey(transport.name())) {
            return true;
        }
        return transport.can(Capability.SOCKET)
                ? echo.socket != null
                : echo.http != null
                        || session(transport).filter(echo::sendsInSessionOf).isPresent();
    }

    /** @deprecated give the routes by name */
    @Deprecated
    public Protocol(
            @Nullable Socket ws,
            @Nullable Socket sockJs,
            @Nullable EventStream sse,
            @Nullable Poll longPoll,
            @Nullable Poll poll,
            @Nullable Socket webRtc,
            Outlets publish,
            Outlets echo,
            @Nullable Pattern gap) {
        this(byName(Arrays.asList(ws, sockJs, sse, longPoll, poll, webRtc)), publish, echo, gap, null, null);
    }

    /** @deprecated only for the constructor above */
    @Deprecated
    private static Map<String, Record> byName(List<@Nullable Record> routes) {
        Map<String, Record> byName = new HashMap<>();
        Iterator<@Nullable Record> inOrder = routes.iterator();
        for (Transport transport : Transport.values()) {
            Optional.ofNullable(inOrder.next()).ifPresent(route -> byName.put(transport.label(), route));
        }
        return Map.copyOf(byName);
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable Socket ws() {
        return (Socket) routes.get(Transport.WS.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable Socket sockJs() {
        return (Socket) routes.get(Transport.SOCKJS.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable EventStream sse() {
        return (EventStream) routes.get(Transport.SSE.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable Poll longPoll() {
        return (Poll) routes.get(Transport.LONG_POLL.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable Poll poll() {
        return (Poll) routes.get(Transport.POLL.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public @Nullable Socket webRtc() {
        return (Socket) routes.get(Transport.WEBRTC.label());
    }

    /** @deprecated use {@link #route} */
    @Deprecated
    public Socket socket(Transport transport) {
        return route(transport.traits(), Socket.class);
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public boolean offers(Transport transport) {
        return offers(transport.traits());
    }

    /** @deprecated give a registered transport */
    @Deprecated
    public boolean echoes(Transport transport) {
        return echoes(transport.traits());
    }

    public record Route(Template url, Map<String, Template> headers) {}

    /** An HTTP request. One with no body has no content type either. */
    public record Request(
            String method, Route route, @Nullable Template body, String contentType) {

        public boolean uses(String variable) {
            return templates().anyMatch(template -> template.uses(variable));
        }

        Stream<Template> templates() {
            return Stream.concat(
                    Stream.concat(Stream.of(route.url), route.headers.values().stream()), Stream.ofNullable(body));
        }
    }

    /**
     * A connection that carries frames, and its session script.
     *
     * @param framings the layers inside its frames, beginning with the one next to the wire
     * @param error marks a message with which the server gives up on the session
     * @param cursor where a subscriber resumes; null if it cannot
     * @param binary whether all that it sends goes in binary frames
     * @param severalTopics whether the opening, from its first step with the topic, can be repeated for further topics
     */
    public record Socket(
            Route route,
            List<Layer> framings,
            @Nullable String subprotocol,
            List<Step> opening,
            List<Reply> replies,
            @Nullable KeepAlive keepAlive,
            @Nullable Pattern error,
            @Nullable Cursor cursor,
            boolean binary,
            boolean severalTopics) {
        /** @deprecated give the framings by name */
        @Deprecated
        public Socket(
                Route route,
                boolean sockJs,
                @Nullable String subprotocol,
                List<Step> opening,
                List<Reply> replies,
                @Nullable KeepAlive keepAlive,
                @Nullable Pattern error,
                @Nullable Cursor cursor) {
            this(
                    route,
                    sockJs ? List.of(Layer.plain(Transport.SOCKJS.label())) : List.<Layer>of(),
                    subprotocol,
                    opening,
                    replies,
                    keepAlive,
                    error,
                    cursor,
                    false,
                    false);
        }

        /** @deprecated use {@link #framings} */
        @Deprecated
        public boolean sockJs() {
            return hasFraming(Transport.SOCKJS.label());
        }

        @API(status = INTERNAL)
        public boolean hasFraming(String name) {
            return framings.stream().map(Layer::name).anyMatch(name::equals);
        }

        /** In its address, its headers, a reply or its keep-alive. */
        public boolean usesOutsideOpening(String variable) {
            return Stream.of(
                            Stream.of(route.url),
                            route.headers.values().stream(),
                            replies.stream().map(Reply::text),
                            Stream.ofNullable(keepAlive).map(KeepAlive::text))
                    .flatMap(templates -> templates)
                    .anyMatch(template -> template.uses(variable));
        }

        public long openingStepsWith(String variable) {
            return opening.stream().filter(step -> sends(step, variable)).count();
        }

        /** The opening steps that each further topic repeats. */
        @API(status = INTERNAL)
        public List<Step> stepsForEachTopic() {
            return opening.stream()
                    .dropWhile(step -> !severalTopics || !sends(step, Variables.TOPIC))
                    .toList();
        }

        private static boolean sends(Step step, String variable) {
            return step instanceof Step.Send send && send.text.uses(variable);
        }

        /** For a client that keeps its place by other means. */
        @API(status = INTERNAL)
        public Socket withoutCursor() {
            return new Socket(
                    route, framings, subprotocol, opening, replies, keepAlive, error, null, binary, severalTopics);
        }

        /** The same, with framings that do not subscribe. */
        @API(status = INTERNAL)
        public Socket unsubscribed() {
            List<Layer> layers = framings.stream()
                    .map(layer -> new Layer(layer.name(), layer.settings(), false))
                    .toList();
            return new Socket(route, layers, subprotocol, opening, replies, keepAlive, error, null, binary, false);
        }
    }

    /**
     * A framing on one socket.
     *
     * @param settings what the framing has read from the file, if anything
     * @param subscribes whether the socket is a subscriber's
     */
    @API(status = INTERNAL)
    public record Layer(String name, @Nullable Record settings, boolean subscribes) {

        static Layer plain(String name) {
            return new Layer(name, null, false);
        }
    }

    /** What a framing whose codec builds each publish has read from the file. */
    @API(status = INTERNAL)
    public record FramedPublish(String framing, Record settings, boolean acknowledged) {}

    /**
     * Server-sent events.
     *
     * @param answersAtOnce whether the response's headers come without waiting for an event
     */
    public record EventStream(Request request, boolean answersAtOnce) {

        /** One that is opened by GET. */
        public EventStream(Route route, boolean answersAtOnce) {
            this(new Request("GET", route, null, ""), answersAtOnce);
        }

        public Route route() {
            return request.route;
        }
    }

    public sealed interface Step {
        record Send(Template text) implements Step {}

        /** It saves values from the frame that matches, by their names. */
        record Expect(Pattern pattern, Map<String, Source> save) implements Step {

            public Expect(Pattern pattern) {
                this(pattern, Map.of());
            }
        }
    }

    public record Reply(Pattern on, Template text) {}

    public record KeepAlive(Duration every, Template text) {}

    /**
     * A long or short poll.
     *
     * @param answersAtOnce whether the first poll is answered without waiting for a message
     * @param fullMessages a reply with this many messages, or more than {@code fullBytes}, was cut short
     * @param emptyStatuses those that mean "nothing new", besides the usual ones
     */
    public record Poll(
            Route route,
            List<Cursor> cursors,
            boolean answersAtOnce,
            int fullMessages,
            int fullBytes,
            Set<Integer> emptyStatuses) {

        public Poll(Route route, List<Cursor> cursors, boolean answersAtOnce, int fullMessages, int fullBytes) {
            this(route, cursors, answersAtOnce, fullMessages, fullBytes, Set.of());
        }
        /** In pushbench's own protocol. */
        public Poll limitedTo(int messages) {
            Route limited = new Route(route.url.plus("?limit=" + messages), route.headers);
            return new Poll(limited, cursors, answersAtOnce, messages, fullBytes, emptyStatuses);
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

    /**
     * The ways to hand the server a message.
     *
     * @param own those of the transports that send in their own way, by the transport's name
     */
    public record Outlets(
            @Nullable SocketOutlet socket, @Nullable HttpOutlet http, Map<String, OwnOutlet> own) {
        static final Outlets NONE = new Outlets(null, null);

        public Outlets(@Nullable SocketOutlet socket, @Nullable HttpOutlet http) {
            this(socket, http, Map.of());
        }

        /** The transport whose way everyone must take who has none, because there is neither a socket nor HTTP. */
        @API(status = INTERNAL)
        public Optional<TransportTraits> lastResort() {
            return TransportRegistry.all().stream()
                    .filter(transport -> socket == null && http == null && own.containsKey(transport.name()))
                    .min(Comparator.comparing(this::promise));
        }

        /** What a message is promised on its way to the server, if a client of that transport sends it. */
        @API(status = INTERNAL)
        public Reliability promise(TransportTraits transport) {
            OwnOutlet outlet = own.get(transport.name());
            return outlet != null
                    ? outlet.promise()
                    : lastResort().map(this::promise).orElse(Reliability.RELIABLE);
        }

        /** Whether messages are sent by a framing that the route has. */
        @API(status = INTERNAL)
        public boolean sendsInSessionOf(Socket route) {
            FramedPublish framed = socket == null ? null : socket.framed();
            return framed != null && route.hasFraming(framed.framing());
        }
    }

    /**
     * Sending on a WebSocket.
     *
     * @param socket the connection of a client that only sends
     * @param sharesSubscription whether a subscriber sends on the socket it already has
     * @param success marks the server's acknowledgements, which come in the order sent; null if it gives none
     * @param framed null if {@code frame} is all that is sent, and not only the body
     */
    public record SocketOutlet(
            Socket socket,
            boolean sharesSubscription,
            Template frame,
            @Nullable Pattern success,
            @Nullable Pattern failure,
            @Nullable FramedPublish framed) {

        public SocketOutlet(
                Socket socket,
                boolean sharesSubscription,
                Template frame,
                @Nullable Pattern success,
                @Nullable Pattern failure) {
            this(socket, sharesSubscription, frame, success, failure, null);
        }

        /** Whether a subscriber on that socket sends on it too. */
        @API(status = INTERNAL)
        public boolean shares(Socket subscription) {
            return sharesSubscription && (framed == null || subscription.hasFraming(framed.framing()));
        }
    }

    /**
     * Sending in a transport's own way.
     *
     * @param settings what the transport has read from the file beside the usual keys
     */
    @API(status = INTERNAL)
    public record OwnOutlet(SocketOutlet session, Reliability promise, Record settings) {}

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
            @Nullable String idempotencyHeader) {

        @API(status = INTERNAL)
        public Request request() {
            return new Request(method, route, body, contentType);
        }

        @API(status = INTERNAL)
        public Acceptance acceptance() {
            return new Acceptance(statuses, success, failure);
        }
    }
}
