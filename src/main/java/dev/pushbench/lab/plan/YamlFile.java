package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** A YAML document as nodes that know their line. It builds no objects, so YAML's guesses at types never apply. */
public final class YamlFile {
    private static final int MOST_KILOBYTES = 256;
    private static final int DEEPEST = 10;

    // Aliases and ranges let a small file stand for a huge one.
    private static final int MOST_CHARACTERS = 16_000_000;
    private static final int MOST_VALUES = 100_000;

    private final String name;
    private final Node root;
    private long characters;
    private int values;

    /** A key and its value. */
    public record Field(String key, Node keyNode, Node value) {}

    public YamlFile(String name, String text) {
        this.name = name;
        // Text copied from a web page has no-break spaces where YAML needs plain ones.
        this.root = compose(text.replaceAll("(?m)(?<=^[ \\u00A0]{0,40}-?|:)\\u00A0", " "));
    }

    public static YamlFile read(Path file) {
        return new YamlFile(file.toString(), TextFile.read(file, MOST_KILOBYTES));
    }

    private Node compose(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(DEEPEST);
        List<Node> documents = new ArrayList<>();
        try {
            new Yaml(options).composeAll(new StringReader(text)).forEach(documents::add);
        } catch (MarkedYAMLException e) {
            // A missing colon or quote is noticed lines later; the context knows where it began.
            boolean unfinished = e.getContextMark() != null && e.getContext().startsWith("while scanning");
            Mark mark = unfinished ? e.getContextMark() : e.getProblemMark();
            String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
            String hint = line.matches(".*[\\[{].*\\$\\{.*") ? "; within brackets, put ${...} in 'single quotes'" : "";
            // What YAML takes for an alias or a tag may be a password.
            String problem = e.getProblem().replaceFirst("(alias|handle) .*", "$1; put the value in 'single quotes'");
            throw new LabException(where(mark) + ": this is not valid YAML: " + problem + hint, e);
        } catch (ReaderException e) {
            long line = 1
                    + text.chars()
                            .takeWhile(c -> c != e.getCodePoint())
                            .filter(c -> c == '\n')
                            .count();
            throw new LabException(
                    name + ":" + line + ": the file holds a control character; save it as UTF-8 text", e);
        } catch (YAMLException e) {
            throw new LabException(name + ": the file is too complex: " + LabException.describe(e), e);
        }
        documents.removeIf(document -> document.getTag().equals(Tag.NULL));
        if (documents.isEmpty()) {
            throw new LabException(name + ": the file is empty");
        }
        if (documents.size() > 1) {
            throw error(documents.get(1), "a second document begins here; a file holds one");
        }
        return documents.get(0);
    }

    public Node root() {
        return root;
    }

    public List<Field> fields(Node node) {
        if (!(node instanceof MappingNode mapping)) {
            throw error(node, "expected lines of the form 'key: value'");
        }
        List<Field> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (NodeTuple tuple : mapping.getValue()) {
            String key = text(tuple.getKeyNode());
            if (!seen.add(key)) {
                throw error(tuple.getKeyNode(), Spelling.quote(key) + " is set twice");
            }
            fields.add(new Field(key, tuple.getKeyNode(), tuple.getValueNode()));
        }
        return fields;
    }

    /** The items of a list; anything else counts as a list of one. */
    public List<Node> items(Node node) {
        return node instanceof SequenceNode list ? list.getValue() : List.of(node);
    }

    public String text(Node node) {
        if (node instanceof ScalarNode scalar) {
            characters += scalar.getValue().length();
            if (characters > MOST_CHARACTERS) {
                throw error(node, "with its aliases written out, the file has more than 16 million characters");
            }
            return scalar.getValue();
        }
        throw error(node, "expected a single value");
    }

    /** Adds what a node stands for to the file's total, which has a limit. */
    void countValues(Node node, int count) {
        values += count;
        if (values > MOST_VALUES) {
            throw error(node, "with its ranges written out, the file has more than 100,000 values; sweep fewer");
        }
    }

    public boolean flag(Node node) {
        return read(node, Syntax.FLAG).equals("true");
    }

    public int count(Node node, int least, int most) {
        return Integer.parseInt(
                read(node, new Syntax.Quantity(Unit.COUNT, String.valueOf(least), String.valueOf(most))));
    }

    public Duration time(Node node, String least, String most) {
        return Duration.ofMillis(Math.round(Unit.TIME.parse(read(node, new Syntax.Quantity(Unit.TIME, least, most)))));
    }

    String read(Node node, Syntax syntax) {
        String text = text(node);
        try {
            return syntax.read(text.strip());
        } catch (LabException e) {
            throw error(node, LabException.describe(e));
        }
    }

    public LabException unknownKey(Field field, Collection<String> known) {
        return error(
                field.keyNode(),
                "unknown key " + Spelling.quote(field.key()) + "; " + Spelling.suggest(field.key(), known));
    }

    public LabException error(Node node, String cause) {
        return new LabException(where(node) + ": " + cause);
    }

    public String where(Node node) {
        return where(node.getStartMark());
    }

    private String where(Mark mark) {
        return name + ":" + (mark.getLine() + 1);
    }
}
