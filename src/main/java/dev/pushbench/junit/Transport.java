package dev.pushbench.junit;

import java.util.Locale;

/** How clients receive. */
public enum Transport {
    /** A WebSocket, with any framing that the target names, such as STOMP. */
    WS,
    /** SockJS over a WebSocket. */
    SOCKJS,
    /** Server-Sent Events. */
    SSE,
    /** Requests that the server holds until it has a message. */
    LONG_POLL,
    /** Requests at an interval. */
    POLL;

    /** Its name in plans and results, such as {@code long-poll}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
