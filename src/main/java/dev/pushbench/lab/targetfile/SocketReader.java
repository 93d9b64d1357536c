package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.KeepAlive;
import dev.pushbench.lab.targetfile.Protocol.Reply;
import dev.pushbench.lab.targetfile.Protocol.Route;
import dev.pushbench.lab.targetfile.Protocol.Socket;
import dev.pushbench.lab.targetfile.Protocol.SocketOutlet;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the sockets of one transport. Those that send take what they do not state from the one that subscribes. */
final class SocketReader {
    private static final List<String> SESSION =
            List.of("url", "headers", "subprotocol", "open", "replies", "keep-alive", "error", "binary");

    private static final String SEVERAL_TOPICS = "several-topics";

    private final TemplateReader templates;
    private final YamlFile yaml;
    private final BodyReader bodies;
    private final Template host;

    /** The subscriber's socket, short of the steps with which a framing subscribes. */
    private @Nullable Socket base;

    private List<Protocol.Layer> transportFramings = List.of();
    private @Nullable SessionSyntax sessionFraming;
    private @Nullable Record sessionSettings;

    SocketReader(TemplateReader templates, BodyReader bodies, Template host) {
        this.templates = templates;
        this.yaml = templates.yaml;
        this.bodies = bodies;
        this.host = host;
    }

    static List<String> subscriberKeys() {
        return FramingRegistry.keysAndSessions(
                sessionAnd("cursor", SEVERAL_TOPICS).toArray(String[]::new));
    }

    private static List<String> sessionAnd(String... more) {
        return Stream.concat(SESSION.stream(), Stream.of(more)).toList();
    }

    Socket subscriber(Section section, List<String> framings, @Nullable Cursor cursor) {
        transportFramings = framings.stream().map(Protocol.Layer::plain).toList();
        Socket socket = session(section);
        List<Step> subscribe = List.of();
        Optional<String> name = section.oneOf(FramingRegistry.keysAndSessions().toArray(String[]::new));
        if (name.isPresent()) {
            sessionFraming = (SessionSyntax) FramingRegistry.named(name.get());
            if (sessionFraming.isBinary() && !framings.isEmpty()) {
                throw yaml.error(
                        section.get(name.get()),
                        name.get() + " is sent as bytes, which " + framings.get(0) + " cannot carry");
            }
            SessionSyntax.Session framed =
                    sessionFraming.readSession(section(section.get(name.get()), sessionFraming.sessionKeys()), host);
            subscribe = framed.subscribe();
            sessionSettings = framed.settings();
            socket = new Socket(
                    socket.route(),
                    concat(transportFramings, sessionLayer(false)),
                    // A subprotocol names only what is next to the wire.
                    socket.subprotocol() == null && framings.isEmpty() ? framed.subprotocol() : socket.subprotocol(),
                    concat(socket.opening(), framed.connect()),
                    socket.replies(),
                    socket.keepAlive(),
                    socket.error() == null ? framed.error() : socket.error(),
                    null,
                    socket.binary(),
                    false);
        }
        base = socket;
        boolean severalTopics = section.find(SEVERAL_TOPICS).map(yaml::flag).orElse(false);
        if (severalTopics) {
            whyOneTopic(socket, cursor).ifPresent(why -> {
                throw yaml.error(section.get(SEVERAL_TOPICS), why);
            });
        }
        return new Socket(
                socket.route(),
                concat(transportFramings, sessionLayer(true)),
                socket.subprotocol(),
                concat(socket.opening(), subscribe),
                socket.replies(),
                socket.keepAlive(),
                socket.error(),
                cursor,
                socket.binary(),
                severalTopics);
    }

    private Optional<String> whyOneTopic(Socket socket, @Nullable Cursor cursor) {
        if (sessionFraming != null) {
            return Optional.of("leave it out, since " + sessionFraming.name() + " subscribes in its own way");
        }
        if (cursor != null) {
            return Optional.of("it cannot go with 'cursor', which is the place in one topic");
        }
        return socket.openingStepsWith(Variables.TOPIC) == 0 || socket.usesOutsideOpening(Variables.TOPIC)
                ? Optional.of("it needs ${topic} in what a step under 'open' sends, and nowhere else on the socket")
                : Optional.empty();
    }

    private List<Protocol.Layer> sessionLayer(boolean subscribes) {
        return sessionFraming == null
                ? List.of()
                : List.of(new Protocol.Layer(sessionFraming.name(), sessionSettings, subscribes));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private TargetSection section(Node node, List<String> keys) {
        return new TargetSection(new Section(yaml, node, keys), templates, bodies, this);
    }

    SocketOutlet outlet(Node node) {
        return outlet(node, sessionAnd("send", "success", "failure", "separate"));
    }

    Protocol.OwnOutlet ownOutlet(Node node, OutletSyntax syntax, Record route, boolean echo) {
        return syntax.readOutlet(section(node, syntax.outletKeys()), outlet(node, syntax.outletKeys()), route, echo);
    }

    private SocketOutlet outlet(Node node, List<String> keys) {
        // A single value is a URL, unless it is plainly the text to send.
        if (!(node instanceof MappingNode) && base != null && yaml.text(node).contains("${message}")) {
            return new SocketOutlet(base, true, bodies.message(node), null, null);
        }
        Section section = new Section(yaml, node, keys);
        if (section.has("failure") && !section.has("success")) {
            throw section.error("'failure' needs 'success' too, to tell which message each answer is about");
        }
        return new SocketOutlet(
                session(section),
                !section.find("separate").map(yaml::flag).orElse(false),
                section.find("send").map(bodies::message).orElseGet(BodyReader::bareMessage),
                section.pattern("success"),
                section.pattern("failure"));
    }

    SocketOutlet framedOutlet(String framing, Node node) {
        if (sessionFraming == null || !sessionFraming.name().equals(framing)) {
            List<String> sockets = TransportRegistry.namesWith(Capability.SOCKET).stream()
                    .map(Spelling::quote)
                    .toList();
            throw yaml.error(
                    node,
                    "sending by " + framing + " needs '" + framing + "' under " + Spelling.list(sockets, "or")
                            + " too");
        }
        SessionSyntax.Publish publish = sessionFraming.readPublish(section(node, sessionFraming.publishKeys()));
        Protocol.FramedPublish framed = publish.settings() == null
                ? null
                : new Protocol.FramedPublish(framing, publish.settings(), publish.acknowledged());
        return new SocketOutlet(requireNonNull(base), true, publish.body(), null, null, framed);
    }

    private Socket session(Section section) {
        Socket usual = base != null
                ? base
                : new Socket(
                        templates.route(section, Place.CLIENT),
                        List.of(),
                        null,
                        List.of(),
                        List.of(),
                        null,
                        null,
                        null,
                        false,
                        false);
        Map<String, Template> headers = new LinkedHashMap<>(usual.route().headers());
        headers.putAll(templates.pairs(section, "headers", Place.CLIENT));
        Route route = section.has("url") ? templates.route(section, Place.CLIENT) : usual.route();
        // A socket at another address is a plain one, and one with its own opening has no session of a framing.
        List<Protocol.Layer> framings = concat(
                base == null || !section.has("url") ? transportFramings : List.of(),
                section.has("open") ? List.of() : sessionLayer(false));
        Socket socket = new Socket(
                new Route(route.url(), headers),
                framings,
                section.has("subprotocol") ? section.line("subprotocol") : usual.subprotocol(),
                section.has("open")
                        ? section.list("open", this::steps).stream()
                                .flatMap(List::stream)
                                .toList()
                        : usual.opening(),
                section.has("replies") ? section.list("replies", this::reply) : usual.replies(),
                section.has("keep-alive") ? keepAlive(section.get("keep-alive")) : usual.keepAlive(),
                section.has("error") ? section.pattern("error") : usual.error(),
                null,
                section.find("binary").map(yaml::flag).orElse(usual.binary()),
                false);
        Stream<Template> sent = Stream.of(
                        socket.opening().stream()
                                .flatMap(step -> step instanceof Step.Send send
                                        ? Stream.of(send.text())
                                        : Stream.<Template>empty()),
                        socket.replies().stream().map(Reply::text),
                        Stream.ofNullable(socket.keepAlive()).map(KeepAlive::text))
                .flatMap(texts -> texts);
        requireCarried(socket, socket.binary() || sent.anyMatch(Template::isBinary), section::error);
        return socket;
    }

    /** A transport's own framing carries only text. */
    private void requireCarried(Socket socket, boolean binary, Function<String, LabException> error) {
        if (binary
                && !transportFramings.isEmpty()
                && socket.hasFraming(transportFramings.get(0).name())) {
            throw error.apply(
                    transportFramings.get(0).name() + " carries only text, so it cannot go with binary frames");
        }
    }

    /** The outlet, if its socket can carry what it sends. */
    SocketOutlet carried(SocketOutlet outlet, Node node) {
        requireCarried(outlet.socket(), outlet.frame().isBinary(), cause -> yaml.error(node, cause));
        return outlet;
    }

    /** An item may send, expect, or do both in the order written. What it saves comes from the frame that it expects. */
    private List<Step> steps(Node node) {
        Section section = new Section(yaml, node, List.of("send", "expect", "save"));
        if (section.has("save") && !section.has("expect")) {
            throw section.error("'save' needs 'expect', to tell which frame the values are in");
        }
        List<Step> steps = new ArrayList<>();
        for (YamlFile.Field field : yaml.fields(node)) {
            if (field.key().equalsIgnoreCase("send")) {
                steps.add(new Step.Send(bodies.text(field.value(), Place.CLIENT)));
            } else if (field.key().equalsIgnoreCase("expect")) {
                steps.add(new Step.Expect(
                        required(section, "expect"), templates.save(section, SourceReader.MESSAGE_KEYS)));
            }
        }
        return steps;
    }

    private Reply reply(Node node) {
        Section section = new Section(yaml, node, List.of("expect", "send"));
        return new Reply(required(section, "expect"), bodies.text(section.get("send"), Place.CLIENT));
    }

    private KeepAlive keepAlive(Node node) {
        Section section = new Section(yaml, node, List.of("every", "send"));
        return new KeepAlive(
                yaml.time(section.get("every"), "100ms", "1h"), bodies.text(section.get("send"), Place.CLIENT));
    }

    private static Pattern required(Section section, String key) {
        section.get(key);
        return requireNonNull(section.pattern(key));
    }
}
