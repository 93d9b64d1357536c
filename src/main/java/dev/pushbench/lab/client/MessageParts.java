package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Joins the {@code part} notices in which a data channel carries a large message, in whatever order they come. */
final class MessageParts {
    /** On an unreliable channel some messages never become whole. */
    private static final int MOST_UNFINISHED = 64;

    private final Map<String, SortedMap<Integer, String>> unfinished = new LinkedHashMap<>();

    /** The message's JSON once its last part is there. */
    byte @Nullable [] add(JsonNode part) {
        String id = part.path("id").asString("");
        SortedMap<Integer, String> parts = unfinished.computeIfAbsent(id, first -> new TreeMap<>());
        parts.put(part.path("index").asInt(0), part.path("data").asString(""));
        if (parts.size() < part.path("count").asInt(0)) {
            if (unfinished.size() > MOST_UNFINISHED) {
                unfinished.remove(unfinished.keySet().iterator().next());
            }
            return null;
        }
        unfinished.remove(id);
        return JsonMapper.shared()
                .createObjectNode()
                .put("id", id)
                .put("data", String.join("", parts.values()))
                .toString()
                .getBytes(UTF_8);
    }
}
