package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.Socket;
import dev.pushbench.lab.targetfile.Protocol.Source;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The section of a target file that a transport or a framing reads. An error names the file and the line. */
@API(status = INTERNAL)
public final class TargetSection {
    /** The keys that {@link #request} reads. */
    public static final List<String> REQUEST_KEYS = List.of("url", "method", "headers", "json", "form", "body");

    private final Section section;
    private final TemplateReader templates;
    private final YamlFile yaml;
    private final BodyReader bodies;
    private final SocketReader sockets;

    /** What a client sends around a message. */
    public record Body(Template template, String contentType) {}

    TargetSection(Section section, TemplateReader templates, BodyReader bodies, SocketReader sockets) {
        this.section = section;
        this.templates = templates;
        this.yaml = templates.yaml;
        this.bodies = bodies;
        this.sockets = sockets;
    }

    /** The keys that {@link #socket} reads. */
    public static List<String> socketKeys() {
        return SocketReader.subscriberKeys();
    }

    public boolean has(String key) {
        return section.has(key);
    }

    /** From {@code url} and {@code headers}. */
    public Protocol.Route route() {
        return templates.route(section, Place.CLIENT);
    }

    /** A GET, or a POST if it has a body, unless it names its method. */
    public Protocol.Request request() {
        return bodies.request(section, Place.CLIENT);
    }

    /** One HTTP status or a list of them. */
    public Set<Integer> statuses(String key) {
        return Set.copyOf(section.list(key, status -> yaml.count(status, 200, 599)));
    }

    /** From {@code json}, {@code form} or {@code body}; else the bare message. */
    public Body body() {
        return bodies.of(section);
    }

    /** A connection with a session script, in which the given framings are next to the wire. */
    public Socket socket(List<String> framings) {
        Cursor cursor = section.read("cursor", this::cursor);
        if (cursor != null && !(cursor.source() instanceof Source.Match)) {
            throw yaml.error(section.get("cursor"), "a WebSocket's cursor needs 'from-pattern'");
        }
        return sockets.subscriber(section, framings, cursor);
    }

    public boolean flag(String key, boolean usual) {
        return section.find(key).map(yaml::flag).orElse(usual);
    }

    /** {@link Integer#MAX_VALUE} if the key is left out. */
    public int limit(String key) {
        return section.find(key)
                .map(node -> yaml.count(node, 1, Integer.MAX_VALUE))
                .orElse(Integer.MAX_VALUE);
    }

    public int count(String key, int least, int most, int usual) {
        return section.find(key).map(node -> yaml.count(node, least, most)).orElse(usual);
    }

    /** One of the choices; the first if the key is left out. */
    public String choice(String key, List<String> choices) {
        String choice = section.find(key).map(yaml::text).orElse(choices.get(0)).strip();
        if (!choices.contains(choice)) {
            throw error(key, "use " + Spelling.list(choices, "or"));
        }
        return choice;
    }

    /** The one of the keys that is set, if any. */
    public Optional<String> oneOf(String... keys) {
        return section.oneOf(keys);
    }

    /** Names the key and its line. */
    public LabException error(String key, String cause) {
        return yaml.error(section.get(key), key + ": " + cause);
    }

    /** A line that is hidden wherever it would be shown; null if the key is left out. */
    public @Nullable Template secret(String key) {
        if (!has(key)) {
            return null;
        }
        templates.noteIfSecret("secret", yaml.text(section.get(key)).strip());
        return line(key);
    }

    /** A single value as it is written, or a mapping or a list as JSON, with a client's variables. */
    public Template text(String key) {
        return bodies.text(section.get(key), Place.CLIENT);
    }

    /** Null if the key is left out. */
    public @Nullable Pattern pattern(String key) {
        return section.pattern(key);
    }

    /** As {@link #text}, with the message in it once. */
    public Template message(String key) {
        return bodies.message(section.get(key));
    }

    /** Whether a single value has the message in it. */
    public boolean mentionsMessage(String key) {
        return section.get(key) instanceof ScalarNode value && value.getValue().contains("${" + Template.MESSAGE + "}");
    }

    /** A mapping, as JSON; null if the key is left out. */
    public @Nullable Template jsonObject(String key) {
        return has(key) ? object(key, text(key)) : null;
    }

    /** A mapping with the message in it once, as JSON. */
    public Template jsonObjectWithMessage(String key) {
        return object(key, message(key));
    }

    private Template object(String key, Template json) {
        if (!sample(json).isObject()) {
            throw error(key, "write names and values, as in {name: value}");
        }
        return json;
    }

    /** The JSON that a template gives with a digit for each variable; a missing node if it gives none. */
    public static JsonNode sample(Template json) {
        try {
            return json.isBinary()
                    ? MissingNode.getInstance()
                    : JsonMapper.shared().readTree(json.render(name -> "0"));
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    public Duration time(String key, String least, String most) {
        return yaml.time(section.get(key), least, most);
    }

    public Map<String, Template> pairs(String key) {
        return templates.pairs(section, key, Place.CLIENT);
    }

    /** Text on one line, with a client's variables. */
    public Template line(String key) {
        Node node = section.get(key);
        String text = yaml.text(node).strip();
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw yaml.error(node, "the value must be on one line");
        }
        return templates.template(node, text, Place.CLIENT, TemplateReader.Style.PLAIN);
    }

    public List<Cursor> cursors(String key) {
        return section.list(key, this::cursor);
    }

    private Cursor cursor(Node node) {
        Section section = new Section(
                yaml, node, List.of("from-json", "from-pattern", "from-header", "to-query", "to-header", "first"));
        Source source = new SourceReader(templates).read(section, SourceReader.KEYS, "cursor");
        String to = section.oneOf("to-query", "to-header")
                .orElseThrow(() -> section.error("a cursor needs to-query or to-header"));
        return new Cursor(source, templates.headerName(section.get(to)), to.equals("to-header"), section.line("first"));
    }
}
