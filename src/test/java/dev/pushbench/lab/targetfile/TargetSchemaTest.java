package dev.pushbench.lab.targetfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Holds the published JSON Schema to the reader, on the shipped targets, the starters and the manual's examples. */
class TargetSchemaTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final JsonNode SCHEMA = JSON.readTree(Path.of("docs/target.schema.json"));
    private static final String UNKNOWN_KEY = "zzzzzzzzzzzzzzzzzzzzzzzz";
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```yaml\n(url:.*?)```");

    /** The mappings that no other sample has. */
    private static final String REST = """
            url: http://127.0.0.1:1
            ws: {url: /ws, open: [{expect: a, save: {b: {from-json: c}}}], centrifugo: {channel: d}}
            sse: {url: /sse}
            poll: {url: /poll}
            publish: {centrifugo: {channel: d}}
            prometheus: {url: /metrics}
            """;

    @TempDir
    Path folder;

    private final Set<JsonNode> compared = new HashSet<>();

    private static List<JsonNode> samples() throws IOException {
        List<String> texts = new ArrayList<>(List.of(REST));
        for (Path shipped : TargetLocator.shipped()) {
            texts.add(Files.readString(shipped.resolve("target.yaml")));
        }
        StarterFiles.PROTOCOLS.forEach(protocol -> texts.add(StarterFiles.text(protocol, "http://127.0.0.1:1")));
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : pages.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                EXAMPLE.matcher(Files.readString(page).replace("\r", ""))
                        .results()
                        .forEach(block -> texts.add(block.group(1)));
            }
        }
        return texts.stream()
                .<JsonNode>map(text -> JSON.valueToTree(new Yaml().load(text.replaceAll("\\$\\{env\\.\\w+}", "1"))))
                .toList();
    }

    @Test
    void acceptsEverySampleAndNoMisspeltKey() throws IOException {
        Schema schema =
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(SCHEMA);

        assertThat(samples())
                .allSatisfy(sample -> assertThat(schema.validate(sample)).isEmpty());
        assertThat(schema.validate(JSON.readTree("{\"url\": \"http://a\", \"ws\": {\"ulr\": \"/b\"}}")))
                .isNotEmpty();
    }

    @Test
    void eachMappingHasExactlyTheKeysThatTheReaderTakes() throws IOException {
        Files.writeString(folder.resolve("users.csv"), "name,password,token\na,b,c\n");
        for (JsonNode sample : samples()) {
            compare(sample, sample, SCHEMA);
        }

        assertThat(compared)
                .as("each mapping of the schema stands in some sample")
                .containsAll(mappings(SCHEMA).toList());
    }

    private static Stream<JsonNode> mappings(JsonNode schema) {
        return Stream.concat(
                schema.has("properties") ? Stream.of(schema) : Stream.empty(),
                schema.valueStream().flatMap(TargetSchemaTest::mappings));
    }

    private void compare(JsonNode file, JsonNode value, JsonNode schema) throws IOException {
        if (schema.has("$ref")) {
            compare(file, value, SCHEMA.at(schema.get("$ref").asString().substring(1)));
        }
        for (JsonNode form : schema.has("anyOf") ? schema.get("anyOf") : schema.path("allOf")) {
            compare(file, value, form);
        }
        if (value.isArray() && schema.has("items")) {
            for (JsonNode item : value) {
                compare(file, item, schema.get("items"));
            }
        }
        if (value instanceof ObjectNode mapping && schema.has("additionalProperties")) {
            if (schema.has("properties") && compared.add(schema)) {
                assertThat(schema.get("properties").propertyNames())
                        .containsExactlyInAnyOrderElementsOf(keysTaken(file, mapping));
            }
            for (String key : List.copyOf(mapping.propertyNames())) {
                JsonNode known = schema.path("properties").get(key);
                compare(file, mapping.get(key), known != null ? known : schema.get("additionalProperties"));
            }
        }
    }

    /** The reader lists them when it meets a key that resembles none. */
    private List<String> keysTaken(JsonNode file, ObjectNode mapping) throws IOException {
        mapping.put(UNKNOWN_KEY, 1);
        Path written = Files.writeString(folder.resolve("target.yaml"), file.toString());
        mapping.remove(UNKNOWN_KEY);
        Throwable refusal = catchThrowable(() -> TargetFile.read(written, Map.of()));

        assertThat(refusal).hasMessageContainingAll(UNKNOWN_KEY, "use one of ");
        return List.of(refusal.getMessage().replaceFirst(".*use one of ", "").split(", ", -1));
    }
}
