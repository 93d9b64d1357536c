package dev.pushbench.lab.client.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** In any JSON, a path finds what a tree has there, and the value as it is written means the same. Nothing else throws. */
public final class JsonPathFuzz {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonPathFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        byte[] bytes = text.getBytes(UTF_8);
        for (List<String> path : List.of(List.of("a"), List.of("1"), List.of("a", "1", "b"))) {
            JsonPath.find(input, 0, input.length, path);
            String written = JsonPath.findAsWritten(text, path);
            JsonNode expected;
            try {
                expected = JSON.readTree(text).at("/" + String.join("/", path));
            } catch (JacksonException notJson) {
                continue;
            }
            String found = JsonPath.find(bytes, 0, bytes.length, path);
            assertThat(found != null).isEqualTo(expected.isString() || expected.isNumber());
            if (expected.isString()) {
                assertThat(found).isEqualTo(expected.asString());
                assertThat(JSON.readTree('"' + written + '"')).isEqualTo(expected);
            }
        }
    }
}
