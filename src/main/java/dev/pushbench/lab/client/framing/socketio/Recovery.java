package dev.pushbench.lab.client.framing.socketio;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One client's part in "connection state recovery". A server that has it on gives each session a private id, and adds an
 * offset to each event. A client sends both back when it reconnects, and gets what it has missed.
 */
final class Recovery {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int LONGEST_OFFSET = 256;

    private @Nullable String privateId;

    /** As JSON. */
    private @Nullable String offset;

    /** Takes the JSON object with which the client connects, or an empty text if there is none. */
    String addTo(String auth) {
        if (privateId == null) {
            return auth;
        }
        String rest = auth.isEmpty() ? "}" : auth.strip().substring(1).strip();
        return "{\"pid\":" + JSON.writeValueAsString(privateId) + (offset == null ? "" : ",\"offset\":" + offset)
                + (rest.equals("}") ? "" : ",") + rest;
    }

    /** Takes the id in the server's answer, and returns whether a session that the client asked for is gone. */
    boolean connected(@Nullable String newId) {
        boolean failed = privateId != null && !privateId.equals(newId);
        if (failed) {
            offset = null;
        }
        privateId = newId;
        return failed;
    }

    void saw(Arguments event, byte[] bytes) {
        String last = privateId == null ? null : event.lastString(bytes, LONGEST_OFFSET);
        if (last != null) {
            offset = last;
        }
    }
}
