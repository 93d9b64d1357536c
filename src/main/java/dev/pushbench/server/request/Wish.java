package dev.pushbench.server.request;

import dev.pushbench.server.topic.Start;

/** What a client asks of a transport that carries both ways: a WebSocket, a SockJS session or a data channel. */
public record Wish(Start start, boolean receives, boolean wantsAcks) {
    public static Wish of(Request request) {
        return new Wish(request.start(), request.receives(), request.wantsAcks());
    }

    public Wish pinnedTo(Admission.Seat seat) {
        return new Wish(seat.pin(start), receives, wantsAcks);
    }
}
