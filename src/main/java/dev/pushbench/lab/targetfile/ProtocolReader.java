package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.Transport;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.EventStream;
import dev.pushbench.lab.targetfile.Protocol.HttpOutlet;
import dev.pushbench.lab.targetfile.Protocol.Outlets;
import dev.pushbench.lab.targetfile.Protocol.Poll;
import dev.pushbench.lab.targetfile.Protocol.Socket;
import dev.pushbench.lab.targetfile.Protocol.Source;
import dev.pushbench.lab.targetfile.Vocabulary.Place;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the part of a target file that says how clients talk to the server. */
final class ProtocolReader {
    static final List<String> KEYS = List.of("ws", "sockjs", "sse", "long-poll", "poll", "publish", "echo", "gap");

    /** Servers have no common way to signal WebRTC, so only pushbench's own protocol has that key. */
    static final List<String> OWN_KEYS =
            Stream.concat(KEYS.stream(), Stream.of("webrtc")).toList();

    private static final List<String> HTTP_KEYS = List.of(
            "url", "method", "headers", "json", "form", "body", "status", "success", "failure", "idempotency-header");
    private static final Set<String> METHODS = Set.of("POST", "PUT", "PATCH");

    private final Vocabulary vocabulary;
    private final YamlFile yaml;
    private final Bodies bodies;
    private final SocketReader plainSockets;
    private final SocketReader sockJsSockets;

    ProtocolReader(Vocabulary vocabulary, Template host) {
        this.vocabulary = vocabulary;
        this.yaml = vocabulary.yaml;
        this.bodies = new Bodies(vocabulary);
        this.plainSockets = new SocketReader(vocabulary, bodies, host, false);
        this.sockJsSockets = new SocketReader(vocabulary, bodies, host, true);
    }

    Protocol read(Section top) {
        SocketReader senders = top.has("sockjs") && !top.has("ws") ? sockJsSockets : plainSockets;
        Protocol protocol = new Protocol(
                top.read("ws", node -> subscriberSocket(node, plainSockets)),
                top.read("sockjs", node -> subscriberSocket(node, sockJsSockets)),
                top.read("sse", this::eventStream),
                top.read("long-poll", node -> poll(node, false)),
                top.read("poll", node -> poll(node, true)),
                top.read("webrtc", node -> subscriberSocket(node, plainSockets)),
                top.find("publish").map(node -> outlets(node, senders)).orElse(Outlets.NONE),
                top.find("echo").map(node -> outlets(node, senders)).orElse(Outlets.NONE),
                top.pattern("gap"));
        boolean subscribes = Stream.of(Transport.values()).anyMatch(protocol::offers);
        if (!subscribes && !protocol.echoes(Transport.WS)) {
            throw top.error("the file names no transport; add ws, sse, long-poll or poll");
        }
        if (subscribes && protocol.publish().equals(Outlets.NONE)) {
            throw top.error("'publish' is missing; say how a message gets to the server, under ws, stomp or http");
        }
        return protocol;
    }

    private Socket subscriberSocket(Node node, SocketReader sockets) {
        Section section = new Section(yaml, node, SocketReader.subscriberKeys());
        Cursor cursor = section.read("cursor", this::cursor);
        if (cursor != null && !(cursor.source() instanceof Source.Match)) {
            throw yaml.error(section.get("cursor"), "a WebSocket's cursor needs 'from-pattern'");
        }
        return sockets.subscriber(section, cursor);
    }

    private EventStream eventStream(Node node) {
        Section section = new Section(yaml, node, List.of("url", "headers", "answers-at-once"));
        return new EventStream(
                vocabulary.route(section, Place.CLIENT),
                section.find("answers-at-once").map(yaml::flag).orElse(true));
    }

    private Poll poll(Node node, boolean isShort) {
        Section section = new Section(
                yaml, node, List.of("url", "headers", "cursor", "answers-at-once", "most-messages", "most-bytes"));
        return new Poll(
                vocabulary.route(section, Place.CLIENT),
                section.list("cursor", this::cursor),
                section.find("answers-at-once").map(yaml::flag).orElse(isShort),
                limit(section, "most-messages"),
                limit(section, "most-bytes"));
    }

    private int limit(Section section, String key) {
        return section.find(key)
                .map(node -> yaml.count(node, 1, Integer.MAX_VALUE))
                .orElse(Integer.MAX_VALUE);
    }

    private Cursor cursor(Node node) {
        Section section = new Section(
                yaml, node, List.of("from-json", "from-pattern", "from-header", "to-query", "to-header", "first"));
        String from = section.oneOf("from-json", "from-pattern", "from-header")
                .orElseThrow(() -> section.error("a cursor needs from-json, from-pattern or from-header"));
        String to = section.oneOf("to-query", "to-header")
                .orElseThrow(() -> section.error("a cursor needs to-query or to-header"));
        Pattern pattern = section.pattern("from-pattern");
        if (pattern != null && pattern.matcher("").groupCount() == 0) {
            throw yaml.error(section.get(from), "from-pattern: put (brackets) around the part that is the cursor");
        }
        Source source = pattern != null
                ? new Source.Match(pattern)
                : from.equals("from-header")
                        ? new Source.Header(vocabulary.headerName(section.get(from)))
                        : new Source.Json(List.of(yaml.text(section.get(from))
                                .replaceFirst("^(\\$\\.|/)", "")
                                .split("[./]", -1)));
        return new Cursor(
                source, vocabulary.headerName(section.get(to)), to.equals("to-header"), section.line("first"));
    }

    private Outlets outlets(Node node, SocketReader sockets) {
        Section section = new Section(yaml, node, List.of("http", "ws", "stomp"));
        section.oneOf("ws", "stomp");
        return new Outlets(
                section.has("stomp") ? sockets.stompOutlet(section.get("stomp")) : section.read("ws", sockets::outlet),
                section.read("http", this::httpOutlet));
    }

    private HttpOutlet httpOutlet(Node node) {
        Section section = new Section(yaml, node, HTTP_KEYS);
        String method = section.find("method").map(yaml::text).orElse("POST").toUpperCase(Locale.ROOT);
        if (!METHODS.contains(method)) {
            throw yaml.error(section.get("method"), "method: use POST, PUT or PATCH");
        }
        Bodies.Body body = bodies.of(section);
        return new HttpOutlet(
                method,
                vocabulary.route(section, Place.CLIENT),
                body.template(),
                body.contentType(),
                Set.copyOf(section.list("status", status -> yaml.count(status, 200, 599))),
                section.pattern("success"),
                section.pattern("failure"),
                section.read("idempotency-header", vocabulary::headerName));
    }
}
