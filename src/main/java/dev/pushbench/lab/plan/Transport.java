package dev.pushbench.lab.plan;

import java.util.List;
import java.util.stream.Stream;

public enum Transport {
    WS,
    SOCKJS,
    SSE,
    LONG_POLL,
    POLL,
    WEBRTC;

    /** Those that a target file can describe, and whose bytes the lab can delay, slow or cut. */
    public static List<Transport> overTcp() {
        return Stream.of(values()).filter(transport -> transport != WEBRTC).toList();
    }

    /** Whether it runs on a WebSocket, on which its clients can publish too. */
    public boolean isSocket() {
        return this == WS || this == SOCKJS;
    }

    public boolean isPoll() {
        return this == LONG_POLL || this == POLL;
    }

    public String label() {
        return Spelling.label(this);
    }
}
