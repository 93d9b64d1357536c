package dev.pushbench.lab.client.framing.graphql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.client.buffer.JsonPath;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a client needs to know of a server's message. The data is only located, since it may be large.
 *
 * @param id empty if there is none
 * @param dataFrom where the object under {@code payload.data} begins; the same as {@code dataTo} if there is none
 * @param error the text of the first error, or else all of it; null if there is none
 */
record ServerMessage(
        String type,
        String id,
        int dataFrom,
        int dataTo,
        @Nullable String error) {
    private static final JsonMapper JSON = new JsonMapper();

    boolean hasData() {
        return dataTo > dataFrom;
    }

    /** Empty if the bytes are no message of this protocol. */
    static Optional<ServerMessage> parse(byte[] bytes, int from, int to) {
        try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
            // A parser that has taken the bytes for UTF-16 counts none.
            return parser.nextToken() == JsonToken.START_OBJECT
                            && parser.currentTokenLocation().getByteOffset() >= 0
                    ? new Reader(parser, bytes, from).message()
                    : Optional.empty();
        } catch (JacksonException notJson) {
            return Optional.empty();
        }
    }

    private static final class Reader {
        private final JsonParser parser;
        private final byte[] bytes;
        private final int start;
        private int dataFrom;
        private int dataTo;
        private @Nullable String error;

        Reader(JsonParser parser, byte[] bytes, int start) {
            this.parser = parser;
            this.bytes = bytes;
            this.start = start;
        }

        Optional<ServerMessage> message() {
            String type = null;
            String id = "";
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("type") && value == JsonToken.VALUE_STRING) {
                    type = parser.getString();
                } else if (name.equals("id") && value == JsonToken.VALUE_STRING) {
                    id = parser.getString();
                } else if (name.equals("payload") && value == JsonToken.START_OBJECT) {
                    result();
                } else if (name.equals("payload") && value == JsonToken.START_ARRAY) {
                    errors();
                } else {
                    parser.skipChildren();
                }
            }
            return type == null ? Optional.empty() : Optional.of(new ServerMessage(type, id, dataFrom, dataTo, error));
        }

        private void result() {
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("data") && value == JsonToken.START_OBJECT) {
                    dataFrom = position();
                    parser.skipChildren();
                    dataTo = position() + 1;
                } else if (name.equals("errors") && value == JsonToken.START_ARRAY) {
                    errors();
                } else {
                    parser.skipChildren();
                }
            }
        }

        private void errors() {
            int from = position();
            parser.skipChildren();
            int length = position() + 1 - from;
            String list = new String(bytes, from, length, UTF_8);
            if (!list.substring(1, list.length() - 1).isBlank()) {
                error = requireNonNullElse(JsonPath.find(bytes, from, length, List.of("0", "message")), list);
            }
        }

        private int position() {
            return start + (int) parser.currentTokenLocation().getByteOffset();
        }
    }
}
