package dev.pushbench.lab.targetfile;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.YamlFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A YAML mapping with a fixed set of keys. */
final class Section {
    private final YamlFile yaml;
    private final Node node;
    private final Map<String, Node> values = new HashMap<>();

    /** A single value stands for the first key. */
    Section(YamlFile yaml, Node node, List<String> keys) {
        this.yaml = yaml;
        this.node = node;
        if (node instanceof ScalarNode && !node.equals(yaml.root())) {
            values.put(keys.get(0), node);
            return;
        }
        for (YamlFile.Field field : yaml.fields(node)) {
            String key = keys.stream()
                    .filter(known -> Spelling.fold(known).equals(Spelling.fold(field.key())))
                    .findFirst()
                    .orElseThrow(() -> yaml.unknownKey(field, keys));
            if (field.value() instanceof ScalarNode scalar
                    && scalar.isPlain()
                    && scalar.getValue().isEmpty()) {
                throw yaml.error(field.keyNode(), key + ": the value is missing");
            }
            if (values.put(key, field.value()) != null) {
                throw yaml.error(field.keyNode(), "'" + key + "' is set twice");
            }
        }
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    Optional<Node> find(String key) {
        return Optional.ofNullable(values.get(key));
    }

    Node get(String key) {
        return find(key).orElseThrow(() -> error("'" + key + "' is missing"));
    }

    <T> @Nullable T read(String key, Function<Node, T> reader) {
        return find(key).map(reader).orElse(null);
    }

    <T> List<T> list(String key, Function<Node, T> reader) {
        return find(key).map(yaml::items).orElse(List.of()).stream().map(reader).toList();
    }

    /** Text on one line, whichever way it was written. */
    @Nullable
    String line(String key) {
        return read(key, value -> yaml.text(value).replaceAll("\\p{Cc}+", " ").strip());
    }

    @Nullable
    Pattern pattern(String key) {
        return read(key, value -> {
            if (!(value instanceof ScalarNode scalar) || scalar.getValue().isEmpty()) {
                throw yaml.error(value, key + ": expected a regular expression, in 'single quotes'");
            }
            if (value.getTag().equals(Tag.BINARY)) {
                throw yaml.error(value, key + ": a pattern is text; write a byte below 128 in it as \\x02");
            }
            try {
                return Pattern.compile(scalar.getValue());
            } catch (PatternSyntaxException e) {
                throw yaml.error(
                        value,
                        key + ": this is not a regular expression (" + e.getDescription()
                                + "); write \\ before a { [ or ( that stands for itself");
            }
        });
    }

    /** The one of the keys that is set, if any. */
    Optional<String> oneOf(String... keys) {
        List<String> set = Stream.of(keys).filter(this::has).toList();
        if (set.size() > 1) {
            throw yaml.error(get(set.get(1)), "'" + set.get(1) + "' cannot go with '" + set.get(0) + "'");
        }
        return set.stream().findFirst();
    }

    LabException error(String cause) {
        return yaml.error(node, cause);
    }
}
