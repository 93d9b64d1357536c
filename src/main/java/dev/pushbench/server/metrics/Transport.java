package dev.pushbench.server.metrics;

/** The ways a subscriber can be served. */
public enum Transport {
    WS,
    STOMP,
    SOCKJS,
    SSE,
    LONG_POLL,
    POLL,
    WEBRTC,
    WEBTRANSPORT
}
