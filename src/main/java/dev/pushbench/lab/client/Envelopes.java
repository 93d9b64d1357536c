package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.measure.Ledger;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the little that clients need from the protocol's JSON. Messages themselves are found by their stamps. */
final class Envelopes {
    private static final JsonMapper JSON = new JsonMapper();

    private Envelopes() {}

    /** Hands over a frame or an event. One with no stamp may be a gap notice. */
    static void deliver(byte[] bytes, int from, int to, Inbox inbox) {
        if (inbox.receive(bytes, from, to) == 0 && mentionsGap(bytes, from, to)) {
            announce(tree(bytes, from, to), inbox);
        }
    }

    /** Announces the gap in a poll's reply, if it has one. */
    static void announceGapOfReply(byte[] bytes, int length, Inbox inbox) {
        if (mentionsGap(bytes, 0, length)) {
            announce(tree(bytes, 0, length).path("gap"), inbox);
        }
    }

    /** Null if the reply has none. It reads no further than it must. */
    static @Nullable String cursorOfReply(byte[] bytes, int length) {
        try (JsonParser parser = JSON.createParser(bytes, 0, length)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                boolean isCursor = parser.currentName().equals("cursor");
                if (parser.nextToken() == JsonToken.VALUE_STRING && isCursor) {
                    return parser.getString();
                }
                parser.skipChildren();
            }
            return null;
        } catch (JacksonException notJson) {
            return null;
        }
    }

    /** The detail of a problem document in brackets, or nothing. */
    static String problemDetail(String body) {
        byte[] bytes = body.getBytes(UTF_8);
        JsonNode detail = tree(bytes, 0, bytes.length).path("detail");
        return detail.isString() ? " (" + detail.asString().replaceAll("\\p{Cc}", " ") + ")" : "";
    }

    private static void announce(JsonNode notice, Inbox inbox) {
        if (notice.path("notice").asString("").equals("gap")) {
            inbox.gap(notice.path("missed").asLong(Ledger.UNCOUNTED));
        }
    }

    private static boolean mentionsGap(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1).contains("\"gap\"");
    }

    private static JsonNode tree(byte[] bytes, int from, int to) {
        try {
            return JSON.readTree(bytes, from, to - from);
        } catch (JacksonException notJson) {
            return JSON.missingNode();
        }
    }
}
