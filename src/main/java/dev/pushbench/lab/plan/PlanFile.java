package dev.pushbench.lab.plan;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Study;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * What a plan file says.
 *
 * @param cases sets of settings that belong together, each swept in turn
 * @param quick what changes in the quick form
 */
record PlanFile(
        Layer settings,
        List<Layer> cases,
        Layer quick,
        @Nullable Study study) {
    static final PlanFile NONE = new PlanFile(new Layer(), List.of(), new Layer(), null);

    private static final List<String> SECTIONS = List.of("cases", "quick", "study");

    static PlanFile of(YamlFile yaml) {
        Layer settings = new Layer();
        List<Layer> cases = List.of();
        Layer quick = new Layer();
        Study study = null;
        for (YamlFile.Field field : yaml.fields(yaml.root())) {
            switch (Spelling.fold(field.key())) {
                case "cases" ->
                    cases = yaml.items(field.value()).stream()
                            .map(item -> oneCase(yaml, item))
                            .toList();
                case "quick" -> quick = layer(yaml, field.value());
                case "study" -> study = study(yaml, field.value());
                case "$schema" -> {}
                default -> add(yaml, field, settings);
            }
        }
        return new PlanFile(settings, cases, quick, study);
    }

    PlanFile at(Path file) {
        return new PlanFile(
                settings.besides(file),
                cases.stream().map(one -> one.besides(file)).toList(),
                quick.besides(file),
                study);
    }

    private static Layer oneCase(YamlFile yaml, Node node) {
        Layer layer = layer(yaml, node);
        layer.entries().forEach((setting, entry) -> {
            if (!setting.mayDifferByCase()) {
                throw entry.error("this holds for the whole plan, so it cannot stand in a case");
            }
        });
        return layer;
    }

    private static Layer layer(YamlFile yaml, Node node) {
        Layer layer = new Layer();
        yaml.fields(node).forEach(field -> add(yaml, field, layer));
        return layer;
    }

    static void add(YamlFile yaml, YamlFile.Field field, Layer layer) {
        Setting setting = Setting.named(field.key())
                .orElseThrow(() -> yaml.unknownKey(
                        field,
                        Stream.concat(Setting.keys().stream(), SECTIONS.stream())
                                .toList()));
        if (setting == Setting.OBJECTIVE && field.value() instanceof MappingNode) {
            addObjective(yaml, field.value(), layer);
            return;
        }
        if (setting == Setting.MIX) {
            String groups = Mix.read(yaml, field.value()).text();
            layer.set(setting, yaml.where(field.keyNode()) + ": " + setting.key(), () -> List.of(groups));
            return;
        }
        String origin = yaml.where(field.keyNode()) + ": " + setting.key();
        if (setting.is(SettingTrait.LIST_AS_ONE)) {
            String items = yaml.items(field.value()).stream().map(yaml::text).collect(Collectors.joining(","));
            layer.set(setting, origin, () -> Sweep.ofScalar(setting, items));
            return;
        }
        requireOneValue(yaml, setting, field.value());
        if (setting == Setting.OBJECTIVE) {
            layer.setObjective(origin, yaml.text(yaml.items(field.value()).get(0)));
            return;
        }
        if (field.value() instanceof SequenceNode list
                && isPlainFlow(list)
                && !(setting.syntax instanceof Syntax.Text)) {
            String text = asWritten(yaml, list);
            yaml.countValues(list, layer.set(setting, origin, () -> Sweep.ofList(setting, text)));
            return;
        }
        List<String> values = new ArrayList<>();
        for (Node item : yaml.items(field.value())) {
            String text = !(item instanceof MappingNode)
                    ? yaml.text(item)
                    : setting.syntax instanceof Shares ? shares(yaml, item) : range(yaml, item);
            try {
                Sweep.append(values, Sweep.ofScalar(setting, text));
            } catch (LabException e) {
                throw yaml.error(item, setting.key() + ": " + e.getMessage());
            }
        }
        yaml.countValues(field.value(), layer.set(setting, origin, () -> values));
    }

    private static void requireOneValue(YamlFile yaml, Setting setting, Node value) {
        int count = yaml.items(value).size();
        if (count != 1 && !setting.isSwept()) {
            throw yaml.error(value, setting.key() + ": takes one value, not a list");
        }
        if (count == 0) {
            throw yaml.error(value, setting.key() + ": the value is missing");
        }
    }

    private static boolean isPlainFlow(SequenceNode list) {
        return list.getFlowStyle() == DumperOptions.FlowStyle.FLOW
                && list.getValue().stream().allMatch(item -> item instanceof ScalarNode scalar && scalar.isPlain());
    }

    /** YAML reads [1,000, 2,000] as four items, so the list is put together again with its spacing. */
    private static String asWritten(YamlFile yaml, SequenceNode list) {
        StringBuilder text = new StringBuilder();
        int previousEnd = -1;
        for (Node item : list.getValue()) {
            if (previousEnd >= 0) {
                text.append(item.getStartMark().getIndex() == previousEnd + 1 ? "," : ", ");
            }
            text.append(yaml.text(item));
            previousEnd = item.getEndMark().getIndex();
        }
        return text.toString();
    }

    private static String shares(YamlFile yaml, Node node) {
        return yaml.fields(node).stream()
                .map(field -> field.key() + ": " + yaml.text(field.value()))
                .collect(Collectors.joining(", "));
    }

    private static String range(YamlFile yaml, Node node) {
        List<String> keys = List.of("from", "to", "step");
        Map<String, String> parts = new HashMap<>();
        for (YamlFile.Field field : yaml.fields(node)) {
            if (!keys.contains(Spelling.fold(field.key()))) {
                throw field.key().matches("\\d{3}")
                        ? yaml.error(node, "within {braces} a comma ends the number; write 1000 or 1_000")
                        : yaml.unknownKey(field, keys);
            }
            parts.put(Spelling.fold(field.key()), yaml.text(field.value()));
        }
        if (!parts.containsKey("from") || !parts.containsKey("to")) {
            throw yaml.error(node, "a range needs 'from' and 'to'");
        }
        return parts.get("from") + ".." + parts.get("to") + (parts.containsKey("step") ? ":" + parts.get("step") : "");
    }

    private static void addObjective(YamlFile yaml, Node mapping, Layer layer) {
        List<String> limits = new ArrayList<>();
        String origin = "";
        for (YamlFile.Field part : yaml.fields(mapping)) {
            Optional<Setting> allowance = Setting.named("objective." + part.key());
            String where = yaml.where(part.keyNode()) + ": "
                    + allowance.orElse(Setting.OBJECTIVE).key();
            String text = yaml.text(part.value());
            if (allowance.isPresent()) {
                layer.set(allowance.get(), where, () -> Sweep.ofScalar(allowance.get(), text));
                continue;
            }
            String name = part.key().toLowerCase(Locale.ROOT);
            if (ObjectiveSyntax.figure(name)
                    .or(() -> ObjectiveSyntax.figure(name + ".p99"))
                    .isEmpty()) {
                throw yaml.unknownKey(part, ObjectiveSyntax.names());
            }
            limits.add(name + "=" + text);
            origin = where;
            // Read as it grows, so that an error names the line of the limit at fault.
            new Layer().setObjective(origin, String.join(", ", limits));
        }
        if (!limits.isEmpty()) {
            layer.setObjective(origin, String.join(", ", limits));
        }
    }

    private static Study study(YamlFile yaml, Node node) {
        String source = "";
        List<List<String>> figures = List.of();
        List<String> departures = List.of();
        for (YamlFile.Field field : yaml.fields(node)) {
            switch (field.key()) {
                case "source" -> source = yaml.text(field.value());
                case "figures" ->
                    figures = yaml.items(field.value()).stream()
                            .map(row -> texts(yaml, row))
                            .toList();
                case "departures" -> departures = texts(yaml, field.value());
                default -> throw yaml.unknownKey(field, List.of("source", "figures", "departures"));
            }
        }
        return new Study(source, figures, departures);
    }

    private static List<String> texts(YamlFile yaml, Node node) {
        return yaml.items(node).stream().map(yaml::text).toList();
    }
}
