package dev.pushbench.lab.plan;

import java.util.List;
import java.util.stream.Stream;

public enum Transport {
    WS,
    SSE,
    LONG_POLL,
    POLL,
    WEBRTC;

    /** Those that a target file can describe. */
    public static List<Transport> overTcp() {
        return Stream.of(values()).filter(transport -> transport != WEBRTC).toList();
    }

    public String label() {
        return Spelling.label(this);
    }
}
