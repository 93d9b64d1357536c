package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.json.JsonMapper;

/** Finds one text or number in JSON, and reads no further than it must. A name of digits is also a list's index, from 0. */
@API(status = INTERNAL)
public final class JsonPath {
    /** The default pool is a queue that all threads share, which costs more than reading a cursor does. */
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build());

    private static final int MOST_DIGITS = 9;

    private JsonPath() {}

    /** Null if the bytes are not JSON, or have no text or number there. */
    public static @Nullable String find(byte[] bytes, int from, int length, List<String> path) {
        try (JsonParser parser = JSON.createParser(bytes, from, length)) {
            return reaches(parser, path) ? parser.getString() : null;
        } catch (JacksonException notJson) {
            return null;
        }
    }

    /** As {@link #find}, with the escapes that the JSON has. */
    public static @Nullable String findAsWritten(String json, List<String> path) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (!reaches(parser, path)) {
                return null;
            }
            int start = (int) parser.currentTokenLocation().getCharOffset();
            String value = parser.getString();
            return parser.currentToken() == JsonToken.VALUE_STRING
                    ? json.substring(start + 1, (int) parser.currentLocation().getCharOffset() - 1)
                    : value;
        } catch (JacksonException notJson) {
            return null;
        }
    }

    private static boolean reaches(JsonParser parser, List<String> path) {
        JsonToken value = parser.nextToken();
        for (String name : path) {
            if (value == JsonToken.START_OBJECT) {
                value = field(name, parser);
            } else if (value == JsonToken.START_ARRAY && isIndex(name)) {
                value = item(Integer.parseInt(name), parser);
            } else {
                return false;
            }
        }
        return value == JsonToken.VALUE_STRING || (value != null && value.isNumeric());
    }

    private static boolean isIndex(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) < '0' || name.charAt(i) > '9') {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MOST_DIGITS;
    }

    private static @Nullable JsonToken field(String name, JsonParser object) {
        while (object.nextToken() == JsonToken.PROPERTY_NAME) {
            boolean wanted = object.currentName().equals(name);
            JsonToken value = object.nextToken();
            if (wanted) {
                return value;
            }
            object.skipChildren();
        }
        return null;
    }

    private static @Nullable JsonToken item(int index, JsonParser list) {
        JsonToken value = list.nextToken();
        for (int passed = 0; passed < index && value != null && value != JsonToken.END_ARRAY; passed++) {
            list.skipChildren();
            value = list.nextToken();
        }
        return value;
    }
}
