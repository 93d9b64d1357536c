package dev.pushbench.server.webtransport;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;

/** The ways in which a session's messages can travel. */
enum Delivery {
    /** In order, on the stream of the notices. */
    STREAM,
    /** Each on a stream of its own, so that none waits for an earlier one. */
    STREAMS,
    /** Each in a datagram, which is never sent again. */
    DATAGRAMS;

    static Delivery of(Request request) {
        String text = requireNonNullElse(request.parameter("delivery"), "stream");
        return switch (text) {
            case "stream" -> STREAM;
            case "streams" -> STREAMS;
            case "datagrams" -> DATAGRAMS;
            default -> throw Refusal.badRequest("delivery must be stream, streams or datagrams, not '" + text + "'");
        };
    }
}
