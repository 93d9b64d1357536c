package dev.pushbench.lab.client.framing.socketio;

import dev.pushbench.lab.LabException;
import java.time.Duration;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The packet with which an Engine.IO server opens a session.
 *
 * @param longestSilence after which a server that has sent no ping counts as gone
 */
record Handshake(String sessionId, Duration longestSilence, int maxPayload, boolean offersWebSocket) {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int LONGEST = 64 << 10;

    /** Takes the whole packet. */
    static Handshake parse(byte[] bytes, int from, int to) {
        JsonNode open = to - from > 1 && to - from <= LONGEST && bytes[from] == '0'
                ? json(bytes, from + 1, to)
                : JSON.missingNode();
        int interval = count(open, "pingInterval", 0);
        if (!open.path("sid").isString() || interval == 0) {
            throw new LabException("the server did not open an Engine.IO 4 session; check that the url is the path of"
                    + " Socket.IO 3 or later, which is /socket.io/ as a rule");
        }
        return new Handshake(
                open.path("sid").stringValue(),
                Duration.ofMillis((long) interval + count(open, "pingTimeout", 0)),
                count(open, "maxPayload", Integer.MAX_VALUE),
                open.path("upgrades")
                        .valueStream()
                        .anyMatch(name -> name.isString() && name.stringValue().equals("websocket")));
    }

    private static JsonNode json(byte[] bytes, int from, int to) {
        try {
            return JSON.readTree(bytes, from, to - from);
        } catch (JacksonException | NumberFormatException notJson) {
            return JSON.missingNode();
        }
    }

    private static int count(JsonNode open, String field, int usual) {
        JsonNode value = open.path(field);
        int count = value.isNumber() ? value.numberValue().intValue() : 0;
        if (value.isNumber() && value.numberValue().doubleValue() > Integer.MAX_VALUE) {
            return Integer.MAX_VALUE;
        }
        return count > 0 ? count : usual;
    }
}
