package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.TargetSection.Body;
import dev.pushbench.lab.targetfile.Template.Encoding;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import dev.pushbench.lab.targetfile.TemplateReader.Style;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads what a client sends: text as it is, or YAML to be encoded as JSON or a form. */
final class BodyReader {
    private static final int MOST_VALUES = 2000;
    private static final int DEEPEST = 20;
    private static final List<String> METHODS = List.of("GET", "POST", "PUT", "PATCH", "DELETE");

    private final TemplateReader templates;
    private final YamlFile yaml;
    private int values;

    BodyReader(TemplateReader templates) {
        this.templates = templates;
        this.yaml = templates.yaml;
    }

    /** The body that a section's {@code json}, {@code form} or {@code body} gives; else the bare message. */
    Body of(Section section) {
        String kind = section.oneOf("json", "form", "body").orElse(null);
        if (kind == null) {
            return new Body(bareMessage(), "text/plain");
        }
        Body body = body(section, kind, Place.MESSAGE);
        once(section.get(kind), body.template());
        return body;
    }

    /** A GET, or a POST if it has a body, unless it names its method. */
    Protocol.Request request(Section section, Place place) {
        String kind = section.oneOf("json", "form", "body").orElse(null);
        String method = section.find("method")
                .map(node -> yaml.text(node).strip().toUpperCase(Locale.ROOT))
                .orElse(kind == null ? "GET" : "POST");
        if (!METHODS.contains(method)) {
            throw yaml.error(section.get("method"), "method: use " + Spelling.list(METHODS, "or"));
        }
        Protocol.Route route = templates.route(section, Place.CLIENT);
        if (kind == null) {
            return new Protocol.Request(method, route, null, "");
        }
        if (method.equals("GET")) {
            throw yaml.error(section.get(kind), "'" + kind + "' cannot go with the method GET, which has no body");
        }
        Body body = body(section, kind, place);
        if (body.template().messages() > 1) {
            throw yaml.error(section.get(kind), "this may hold ${message} only once");
        }
        return new Protocol.Request(method, route, body.template(), body.contentType());
    }

    private Body body(Section section, String kind, Place place) {
        Node node = section.get(kind);
        if (kind.equals("form")) {
            return new Body(form(node, place), "application/x-www-form-urlencoded");
        }
        Template text = text(node, place);
        if (kind.equals("json") && text.isBinary()) {
            throw yaml.error(node, "JSON cannot hold !!binary; write 'body' for 'json'");
        }
        return new Body(
                text,
                kind.equals("json") ? "application/json" : text.isBinary() ? "application/octet-stream" : "text/plain");
    }

    static Template bareMessage() {
        return new Template(List.of(new Template.Piece(Template.MESSAGE, Encoding.PLAIN)));
    }

    Template message(Node node) {
        return once(node, text(node, Place.MESSAGE));
    }

    /** A single value is sent as written, a list with bytes in it piece by piece, and any other or a mapping as JSON. */
    Template text(Node node, Place place) {
        if (!(node instanceof ScalarNode) && yaml.items(node).stream().noneMatch(BodyReader::isBinary)) {
            return json(node, place, 0);
        }
        if (yaml.items(node).size() > MOST_VALUES) {
            throw yaml.error(node, "a list of bytes and text may have 2,000 items");
        }
        return yaml.items(node).stream()
                .map(item -> piece(item, place))
                .reduce(Template::plus)
                .orElseThrow();
    }

    private Template piece(Node node, Place place) {
        if (!isBinary(node)) {
            return node instanceof ScalarNode ? templates.template(node, place, Style.FRAME) : json(node, place, 0);
        }
        try {
            return Template.binary(Base64.getDecoder().decode(yaml.text(node).replaceAll("\\s", "")));
        } catch (IllegalArgumentException notBase64) {
            throw yaml.error(node, "!!binary: expected Base64, such as AAEC for the bytes 0, 1 and 2");
        }
    }

    private static boolean isBinary(Node node) {
        return node.getTag().equals(Tag.BINARY);
    }

    private Template once(Node node, Template template) {
        if (template.messages() != 1) {
            throw yaml.error(node, "this must hold ${message} exactly once");
        }
        return template;
    }

    private Template form(Node node, Place place) {
        Template form = Template.literal("");
        String separator = "";
        for (YamlFile.Field field : yaml.fields(node)) {
            templates.noteIfSecret(field.key(), yaml.text(field.value()));
            form = form.plus(separator + Encoding.URL.apply(field.key()) + "=")
                    .plus(templates.template(field.value(), place, Style.FORM));
            separator = "&";
        }
        return form;
    }

    private Template json(Node node, Place place, int depth) {
        if (++values > MOST_VALUES || depth > DEEPEST) {
            throw yaml.error(node, "the file's JSON may have 2,000 values, nested 20 deep");
        }
        String separator = "";
        if (node instanceof MappingNode) {
            Template object = Template.literal("{");
            for (YamlFile.Field field : yaml.fields(node)) {
                if (field.value() instanceof ScalarNode scalar && !isBare(scalar)) {
                    templates.noteIfSecret(field.key(), scalar.getValue());
                }
                object = object.plus(separator)
                        .plus(string(field.keyNode(), place))
                        .plus(":")
                        .plus(json(field.value(), place, depth + 1));
                separator = ",";
            }
            return object.plus("}");
        }
        if (node instanceof SequenceNode list) {
            Template array = Template.literal("[");
            for (Node item : list.getValue()) {
                array = array.plus(separator).plus(json(item, place, depth + 1));
                separator = ",";
            }
            return array.plus("]");
        }
        if (node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("\\$\\{(seq|now|length)}")) {
            return templates.template(node, place, Style.PLAIN);
        }
        return isBare((ScalarNode) node) && !isBinary(node) ? Template.literal(yaml.text(node)) : string(node, place);
    }

    private static boolean isBare(ScalarNode scalar) {
        return scalar.isPlain() && scalar.getValue().matches("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?");
    }

    private Template string(Node node, Place place) {
        return Template.literal("\"")
                .plus(templates.template(node, place, Style.JSON_STRING))
                .plus("\"");
    }
}
