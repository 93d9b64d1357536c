package dev.pushbench.lab.client.webrtc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.buffer.InputBudget;
import java.util.LinkedHashMap;
import java.util.List;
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

    /** What a part costs beyond its text, so that endless empty parts reach the limit too. */
    private static final int BYTES_PER_PART = 64;

    private final InputBudget budget;
    private final Map<String, Message> unfinished = new LinkedHashMap<>();

    private static final class Message {
        final SortedMap<Integer, String> parts = new TreeMap<>();
        long bytes;
    }

    MessageParts(InputBudget budget) {
        this.budget = budget;
    }

    /** The message's JSON once its last part is there. */
    byte @Nullable [] add(JsonNode part) {
        String id = part.path("id").asString("");
        String data = part.path("data").asString("");
        Message message = unfinished.computeIfAbsent(id, first -> new Message());
        long bytes = message.bytes + data.length() + BYTES_PER_PART;
        budget.checkMessage(bytes);
        budget.resize(message.bytes, bytes);
        message.bytes = bytes;
        message.parts.put(part.path("index").asInt(0), data);
        if (message.parts.size() < part.path("count").asInt(0)) {
            if (unfinished.size() > MOST_UNFINISHED) {
                drop(unfinished.keySet().iterator().next());
            }
            return null;
        }
        drop(id);
        return JsonMapper.shared()
                .createObjectNode()
                .put("id", id)
                .put("data", String.join("", message.parts.values()))
                .toString()
                .getBytes(UTF_8);
    }

    /** Forgets the messages that are not whole. */
    void release() {
        List.copyOf(unfinished.keySet()).forEach(this::drop);
    }

    private void drop(String id) {
        budget.resize(requireNonNull(unfinished.remove(id)).bytes, 0);
    }
}
