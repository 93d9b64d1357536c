package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.YamlFile;
import dev.pushbench.lab.targetfile.TargetSection.Body;
import dev.pushbench.lab.targetfile.Template.Encoding;
import dev.pushbench.lab.targetfile.TemplateReader.Place;
import dev.pushbench.lab.targetfile.TemplateReader.Style;
import java.util.List;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads what a client sends: text as it is, or YAML to be encoded as JSON or a form. */
final class BodyReader {
    private static final int MOST_VALUES = 2000;
    private static final int DEEPEST = 20;

    private final TemplateReader templates;
    private final YamlFile yaml;
    private int values;

    BodyReader(TemplateReader templates) {
        this.templates = templates;
        this.yaml = templates.yaml;
    }

    /** The body that a section's {@code json}, {@code form} or {@code body} gives; else the bare message. */
    Body of(Section section) {
        String kind = section.oneOf("json", "form", "body").orElse("");
        return switch (kind) {
            case "json" -> new Body(message(section.get(kind)), "application/json");
            case "form" ->
                new Body(once(section.get(kind), form(section.get(kind))), "application/x-www-form-urlencoded");
            case "body" -> new Body(message(section.get(kind)), "text/plain");
            default -> new Body(bareMessage(), "text/plain");
        };
    }

    static Template bareMessage() {
        return new Template(List.of(new Template.Piece(Template.MESSAGE, Encoding.PLAIN)));
    }

    Template message(Node node) {
        return once(node, text(node, Place.MESSAGE));
    }

    /** A single value is sent as written, and a mapping or a list as JSON. */
    Template text(Node node, Place place) {
        return node instanceof ScalarNode ? templates.template(node, place, Style.FRAME) : json(node, place, 0);
    }

    private Template once(Node node, Template template) {
        if (template.messages() != 1) {
            throw yaml.error(node, "this must hold ${message} exactly once");
        }
        return template;
    }

    private Template form(Node node) {
        Template form = Template.literal("");
        String separator = "";
        for (YamlFile.Field field : yaml.fields(node)) {
            templates.noteIfSecret(field.key(), yaml.text(field.value()));
            form = form.plus(separator + Encoding.URL.apply(field.key()) + "=")
                    .plus(templates.template(field.value(), Place.MESSAGE, Style.FORM));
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
        return isBare((ScalarNode) node) ? Template.literal(yaml.text(node)) : string(node, place);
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
