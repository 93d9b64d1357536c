package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.YamlFile;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Node;

/** Reads where in a message or a reply a value is to be found. */
final class SourceReader {
    static final List<String> KEYS = List.of("from-json", "from-pattern", "from-header");

    /** For a message, which has no headers of its own. */
    static final List<String> MESSAGE_KEYS = KEYS.subList(0, 2);

    private static final int LONGEST_PATH = 32;

    private final TemplateReader templates;
    private final YamlFile yaml;

    SourceReader(TemplateReader templates) {
        this.templates = templates;
        this.yaml = templates.yaml;
    }

    /** The name, such as "cursor", is for errors. */
    Protocol.Source read(Section section, List<String> keys, String name) {
        String from = section.oneOf(keys.toArray(String[]::new))
                .orElseThrow(() -> section.error("a " + name + " needs " + Spelling.list(keys, "or")));
        Pattern pattern = section.pattern("from-pattern");
        if (pattern == null) {
            return from.equals("from-header")
                    ? new Protocol.Source.Header(templates.headerName(section.get(from)))
                    : new Protocol.Source.Json(path(section.get(from)));
        }
        if (pattern.matcher("").groupCount() == 0) {
            throw yaml.error(section.get(from), "from-pattern: put (brackets) around the part that is the " + name);
        }
        return new Protocol.Source.Match(pattern);
    }

    /** Fields and indexes, as in {@code items.0.id}, {@code $.items[0].id} or {@code /items/0/id}. */
    List<String> path(Node node) {
        List<String> path = List.of(yaml.text(node)
                .replaceAll("\\[(\\d+)]", ".$1")
                .replaceFirst("^(\\$?\\.|/)", "")
                .split("[./]", -1));
        if (path.size() > LONGEST_PATH) {
            throw yaml.error(node, "a path into JSON may have at most " + LONGEST_PATH + " parts");
        }
        return path;
    }
}
