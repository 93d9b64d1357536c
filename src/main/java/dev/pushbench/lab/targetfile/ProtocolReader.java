package dev.pushbench.lab.targetfile;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.plan.TransportTraits;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.HttpOutlet;
import dev.pushbench.lab.targetfile.Protocol.Outlets;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the part of a target file that says how clients talk to the server. */
final class ProtocolReader {
    static final List<String> KEYS = keys(TransportRegistry.namesWith(Capability.TARGET_FILES));
    static final List<String> OWN_KEYS = keys(TransportRegistry.names());

    static final List<String> HTTP_KEYS = List.of(
            "url", "method", "headers", "json", "form", "body", "status", "success", "failure", "idempotency-header");
    private static final Set<String> METHODS = Set.of("POST", "PUT", "PATCH");

    private final TemplateReader templates;
    private final YamlFile yaml;
    private final BodyReader bodies;
    private final Template host;
    private final Map<String, Record> routes = new HashMap<>();
    private final Map<String, SocketReader> readers = new HashMap<>();

    ProtocolReader(TemplateReader templates, Template host) {
        this.templates = templates;
        this.yaml = templates.yaml;
        this.bodies = new BodyReader(templates);
        this.host = host;
    }

    private static List<String> keys(List<String> transports) {
        return Stream.concat(transports.stream(), Stream.of("publish", "echo", "gap", "events", StreamReader.KEY))
                .toList();
    }

    Protocol read(Section top) {
        SocketReader senders = new SocketReader(templates, bodies, host);
        boolean hasSocket = false;
        Set<String> savedBefore = Set.copyOf(templates.saved);
        Set<String> savedFromFrames = new HashSet<>();
        for (TransportTraits transport : TransportRegistry.all()) {
            if (top.has(transport.name())) {
                RouteSyntax syntax = (RouteSyntax) transport;
                Section section = new Section(yaml, top.get(transport.name()), syntax.routeKeys());
                SocketReader sockets = new SocketReader(templates, bodies, host);
                routes.put(transport.name(), syntax.readRoute(new TargetSection(section, templates, bodies, sockets)));
                readers.put(transport.name(), sockets);
                // One transport's frames give no values to another.
                savedFromFrames.addAll(templates.saved);
                templates.saved.retainAll(savedBefore);
                // A socket that only sends is like the default one, or else like the first that the file has.
                if (transport.can(hasSocket ? Capability.DEFAULT_SOCKET : Capability.SOCKET)) {
                    senders = sockets;
                    hasSocket = true;
                } else if (!hasSocket && routes.get(transport.name()) instanceof Protocol.Socket) {
                    senders = sockets;
                }
            }
        }
        templates.saved.addAll(savedFromFrames);
        Protocol protocol = new Protocol(
                Map.copyOf(routes),
                outlets(top, "publish", senders),
                outlets(top, "echo", senders),
                top.pattern("gap"),
                top.read("events", new EventsReader(templates)::read),
                null);
        if (routes.isEmpty() && protocol.echo().socket() == null && !top.has(StreamReader.KEY)) {
            throw top.error("the file names no transport; add "
                    + Spelling.list(TransportRegistry.namesWith(Capability.TARGET_FILES), "or"));
        }
        return protocol;
    }

    private static List<String> outletKeys() {
        Stream<String> own = TransportRegistry.all().stream()
                .filter(transport -> ((RouteSyntax) transport).outletSyntax().isPresent())
                .map(TransportTraits::name);
        return Stream.concat(
                        FramingRegistry.keysAndSessions(
                                "http", TransportRegistry.defaultSocket().name())
                                .stream(),
                        own)
                .toList();
    }

    private Outlets outlets(Section top, String key, SocketReader sockets) {
        if (!top.has(key)) {
            return Outlets.NONE;
        }
        Section section = new Section(yaml, top.get(key), outletKeys());
        String plain = TransportRegistry.defaultSocket().name();
        for (SessionSyntax framing : FramingRegistry.sessions()) {
            if (key.equals("echo") && section.has(framing.name()) && !framing.echoes()) {
                throw yaml.error(
                        section.get(framing.name()),
                        framing.name() + " has no echo, since only subscribers get its messages");
            }
        }
        Protocol.SocketOutlet socket = section.oneOf(
                        FramingRegistry.keysAndSessions(plain).toArray(String[]::new))
                .map(way -> way.equals(plain)
                        ? sockets.outlet(section.get(way))
                        : sockets.framedOutlet(way, section.get(way)))
                .map(outlet -> sockets.carried(outlet, top.get(key)))
                .orElse(null);
        return new Outlets(socket, section.read("http", this::httpOutlet), ownOutlets(section, key.equals("echo")));
    }

    private Map<String, Protocol.OwnOutlet> ownOutlets(Section section, boolean echo) {
        Map<String, Protocol.OwnOutlet> outlets = new HashMap<>();
        for (TransportTraits transport : TransportRegistry.all()) {
            String name = transport.name();
            ((RouteSyntax) transport)
                    .outletSyntax()
                    .filter(syntax -> section.has(name))
                    .ifPresent(syntax -> {
                        Record route = routes.get(name);
                        if (route == null) {
                            throw yaml.error(
                                    section.get(name),
                                    "sending by " + name + " needs '" + name + "' at the top of the file too");
                        }
                        outlets.put(
                                name,
                                requireNonNull(readers.get(name)).ownOutlet(section.get(name), syntax, route, echo));
                    });
        }
        return Map.copyOf(outlets);
    }

    private HttpOutlet httpOutlet(Node node) {
        Section section = new Section(yaml, node, HTTP_KEYS);
        String method = section.find("method").map(yaml::text).orElse("POST").toUpperCase(Locale.ROOT);
        if (!METHODS.contains(method)) {
            throw yaml.error(section.get("method"), "method: use POST, PUT or PATCH");
        }
        TargetSection.Body body = bodies.of(section);
        Acceptance acceptance = Acceptance.read(section, yaml);
        return new HttpOutlet(
                method,
                templates.route(section, Place.CLIENT),
                body.template(),
                body.contentType(),
                acceptance.statuses(),
                acceptance.success(),
                acceptance.failure(),
                section.read("idempotency-header", templates::headerName));
    }
}
