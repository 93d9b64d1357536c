package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Derives the JSON Schema from the settings, and holds the published one to it. */
class PlanSchemaTest {
    private static final Path PUBLISHED = Path.of("docs/plan.schema.json");
    private static final Map<String, Object> SCALAR = Map.of("type", List.of("string", "number"));
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    @Test
    void thePublishedSchemaIsCurrent() throws IOException {
        Path derived = Files.writeString(Path.of("target/plan.schema.json"), JSON.writeValueAsString(schema()) + "\n");

        assertThat(JSON.readTree(PUBLISHED))
                .as("copy %s over %s", derived, PUBLISHED)
                .isEqualTo(JSON.readTree(derived));
    }

    private static Map<String, Object> schema() {
        Map<String, Object> definitions = new HashMap<>();
        Stream.of(Setting.values()).forEach(setting -> definitions.put(setting.key(), definition(setting)));
        definitions.put(
                "range",
                object(
                        Map.of("from", SCALAR, "to", SCALAR, "step", SCALAR),
                        Map.of("required", List.of("from", "to"))));

        Map<String, Object> top = references(setting -> true);
        top.put("$schema", Map.of("type", "string"));
        top.put(
                "cases",
                Map.of(
                        "description", "Sets of settings that belong together, each swept in turn.",
                        "type", "array",
                        "items", object(references(Setting::mayDifferByCase), Map.of())));
        top.put("quick", object(references(setting -> true), Map.of("description", "What changes in the quick form.")));
        top.put(
                "study",
                object(
                        Map.of("source", SCALAR, "figures", listOf(listOf(SCALAR)), "departures", listOf(SCALAR)),
                        Map.of("description", "The published experiment that the plan follows.")));
        return object(
                top,
                Map.of(
                        "$schema",
                        "http://json-schema.org/draft-07/schema#",
                        "title",
                        "pushbench plan",
                        "definitions",
                        definitions));
    }

    private static Map<String, Object> definition(Setting setting) {
        if (setting == Setting.MIX) {
            Map<String, Object> group = references(key -> key.is(SettingTrait.PER_GROUP));
            group.putAll(Map.of("name", SCALAR, "share", SCALAR));
            return Map.of("description", setting.help(), "type", "array", "items", object(group, Map.of()));
        }
        List<Object> one = new ArrayList<>();
        if (setting.syntax instanceof Shares) {
            one.add(Map.of("type", "object", "additionalProperties", SCALAR));
        }
        if (setting.isFlag() || setting == Setting.SEARCH) {
            one.add(Map.of("type", "boolean"));
        }
        if (!setting.isFlag()) {
            one.add(setting.syntax instanceof Syntax.Choice choice ? Map.of("enum", choice.names()) : SCALAR);
        }
        if (setting.is(SettingTrait.LIST_AS_ONE)) {
            one.add(listOf(SCALAR));
        }
        boolean swept = setting.isSwept();
        if (setting == Setting.SEARCH || (swept && setting.syntax instanceof Syntax.Quantity)) {
            one.add(reference("range"));
        }
        if (setting == Setting.OBJECTIVE) {
            Map<String, Object> parts = new HashMap<>(Map.of("mean", SCALAR, "max", SCALAR));
            setting.subkeys().forEach(key -> parts.put(key, reference(setting.key() + "." + key)));
            Map<String, Object> patterns = new HashMap<>(Map.of("^p[0-9.]+$", SCALAR));
            for (LimitTraits.Figure figure : ObjectiveSyntax.figures()) {
                if (figure.isTiming()) {
                    patterns.put("^" + figure.name() + "\\.(mean|max|p[0-9.]+)$", SCALAR);
                } else {
                    parts.put(figure.name(), SCALAR);
                }
            }
            one.add(object(parts, Map.of("patternProperties", patterns)));
        }
        List<Object> forms = swept
                ? Stream.concat(one.stream(), Stream.of(listOf(Map.of("anyOf", one))))
                        .toList()
                : one;
        return Map.of(
                "description",
                setting.help() + (setting.defaultValue() == null ? "" : " Default: " + setting.defaultValue() + "."),
                "anyOf",
                forms);
    }

    private static Map<String, Object> references(Predicate<Setting> included) {
        return Stream.of(Setting.values())
                .filter(included)
                .collect(Collectors.toMap(Setting::key, setting -> reference(setting.key())));
    }

    private static Object reference(String name) {
        return Map.of("$ref", "#/definitions/" + name);
    }

    private static Object listOf(Object items) {
        return Map.of("type", "array", "items", items);
    }

    private static Map<String, Object> object(Map<String, Object> properties, Map<String, Object> more) {
        Map<String, Object> object = new HashMap<>(more);
        object.putAll(Map.of("type", "object", "properties", properties, "additionalProperties", false));
        return object;
    }
}
