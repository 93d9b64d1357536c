package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.KeepAlive;
import dev.pushbench.lab.targetfile.Protocol.Reply;
import dev.pushbench.lab.targetfile.Protocol.Route;
import dev.pushbench.lab.targetfile.Protocol.Socket;
import dev.pushbench.lab.targetfile.Protocol.SocketOutlet;
import dev.pushbench.lab.targetfile.Protocol.Step;
import dev.pushbench.lab.targetfile.Vocabulary.Place;
import dev.pushbench.lab.targetfile.Vocabulary.Style;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** Reads a target's WebSockets. Those that send take what they do not state from the one that subscribes. */
final class SocketReader {
    private static final List<String> SESSION =
            List.of("url", "headers", "subprotocol", "open", "replies", "keep-alive", "error");

    private final Vocabulary vocabulary;
    private final YamlFile yaml;
    private final Bodies bodies;
    private final Template host;
    private final boolean sockJs;

    /** The subscriber's socket, short of a STOMP subscription. */
    private @Nullable Socket base;

    private boolean stomp;

    SocketReader(Vocabulary vocabulary, Bodies bodies, Template host, boolean sockJs) {
        this.vocabulary = vocabulary;
        this.yaml = vocabulary.yaml;
        this.bodies = bodies;
        this.host = host;
        this.sockJs = sockJs;
    }

    static List<String> subscriberKeys() {
        return sessionAnd("stomp", "cursor");
    }

    private static List<String> sessionAnd(String... more) {
        return Stream.concat(SESSION.stream(), Stream.of(more)).toList();
    }

    Socket subscriber(Section section, @Nullable Cursor cursor) {
        Socket plain = session(section);
        base = plain;
        List<Step> opening = new ArrayList<>(plain.opening());
        if (section.has("stomp")) {
            Section settings =
                    new Section(yaml, section.get("stomp"), List.of("destination", "headers", "host", "heart-beat"));
            stomp = true;
            opening.addAll(stompConnect(settings));
            base = new Socket(
                    plain.route(),
                    sockJs,
                    plain.subprotocol() == null && !sockJs ? Stomp.SUBPROTOCOL : plain.subprotocol(),
                    List.copyOf(opening),
                    plain.replies(),
                    plain.keepAlive(),
                    plain.error() == null ? Stomp.ERROR : plain.error(),
                    null,
                    true);
            opening.add(Stomp.subscribe(destination(settings)));
        }
        return new Socket(
                base.route(),
                sockJs,
                base.subprotocol(),
                opening,
                base.replies(),
                base.keepAlive(),
                base.error(),
                cursor,
                base.stomp());
    }

    private List<Step> stompConnect(Section settings) {
        Template virtualHost = settings.find("host").map(this::line).orElse(host);
        Duration heartBeat = settings.find("heart-beat")
                .map(node -> yaml.time(node, "0s", "1h"))
                .orElse(Stomp.HEART_BEAT);
        return Stomp.connect(virtualHost, heartBeat, vocabulary.pairs(settings, "headers", Place.CLIENT));
    }

    SocketOutlet outlet(Node node) {
        // A single value is a URL, unless it is plainly the text to send.
        if (!(node instanceof MappingNode) && base != null && yaml.text(node).contains("${message}")) {
            return new SocketOutlet(base, true, bodies.message(node), null, null);
        }
        Section section = new Section(yaml, node, sessionAnd("send", "success", "failure", "separate"));
        if (section.has("failure") && !section.has("success")) {
            throw section.error("'failure' needs 'success' too, to tell which message each answer is about");
        }
        return new SocketOutlet(
                session(section),
                !section.find("separate").map(yaml::flag).orElse(false),
                section.find("send").map(bodies::message).orElseGet(Bodies::bareMessage),
                section.pattern("success"),
                section.pattern("failure"));
    }

    SocketOutlet stompOutlet(Node node) {
        Section section = new Section(yaml, node, List.of("destination", "headers", "json", "body"));
        if (!stomp) {
            throw section.error("sending by STOMP needs 'stomp' under 'ws' or 'sockjs' too");
        }
        Template frame = Stomp.send(
                destination(section), vocabulary.pairs(section, "headers", Place.CLIENT), bodies.of(section));
        return new SocketOutlet(requireNonNull(base), true, frame, null, null);
    }

    private Template destination(Section section) {
        return line(section.get("destination"));
    }

    private Template line(Node node) {
        String text = yaml.text(node).strip();
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw yaml.error(node, "the value must be on one line");
        }
        return vocabulary.template(node, text, Place.CLIENT, Style.PLAIN);
    }

    private Socket session(Section section) {
        Socket usual = base != null
                ? base
                : new Socket(
                        vocabulary.route(section, Place.CLIENT), sockJs, null, List.of(), List.of(), null, null, null);
        Map<String, Template> headers = new LinkedHashMap<>(usual.route().headers());
        headers.putAll(vocabulary.pairs(section, "headers", Place.CLIENT));
        Route route = section.has("url") ? vocabulary.route(section, Place.CLIENT) : usual.route();
        return new Socket(
                new Route(route.url(), headers),
                usual.sockJs() && (base == null || !section.has("url")),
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
                usual.stomp() && !section.has("open"));
    }

    /** An item may send, expect, or do both in the order written. */
    private List<Step> steps(Node node) {
        Section section = new Section(yaml, node, List.of("send", "expect"));
        return yaml.fields(node).stream()
                .<Step>map(field -> field.key().equalsIgnoreCase("send")
                        ? new Step.Send(bodies.text(field.value(), Place.CLIENT))
                        : new Step.Expect(required(section, "expect")))
                .toList();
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
