package dev.pushbench.lab.client;

import dev.pushbench.lab.plan.Transport;
import io.netty.channel.EventLoop;
import java.time.Duration;

/** Makes clients for the protocol's routes on one event loop. */
public final class Clients {
    private final Dialer dialer;

    public Clients(Site site, EventLoop loop, Traffic traffic) {
        dialer = new Dialer(site, loop, traffic);
    }

    /** Only short polls use the interval, and the phase (0 to 1) within it. */
    public Connection subscriber(Transport transport, String topic, Inbox inbox, Duration pollInterval, double phase) {
        String path = route(topic, transport.label());
        return switch (transport) {
            case WS -> new WebSocketClient(dialer, path, inbox, null);
            case SSE -> new EventStreamClient(dialer, path, inbox);
            case LONG_POLL -> new PollClient(dialer, path, inbox, Duration.ZERO, 0);
            case POLL -> new PollClient(dialer, path, inbox, pollInterval, phase);
        };
    }

    /** One WebSocket that both publishes and subscribes. */
    public Sender socket(String topic, Inbox inbox, Receipts receipts) {
        return new WebSocketClient(dialer, route(topic, "ws"), inbox, receipts);
    }

    /** Publishes as a client of the given transport would: on a WebSocket, or else by POST. */
    public Sender publisher(Transport transport, String topic, Receipts receipts) {
        return transport == Transport.WS
                ? new WebSocketClient(dialer, route(topic, "ws?receive=false"), null, receipts)
                : new PostSender(dialer, route(topic, "messages"), null, receipts);
    }

    public Sender echo(Transport transport, Inbox inbox, Receipts receipts) {
        return transport == Transport.WS
                ? new WebSocketClient(dialer, "/echo/ws", inbox, receipts)
                : new PostSender(dialer, "/echo", inbox, receipts);
    }

    private static String route(String topic, String last) {
        return "/topics/" + topic + "/" + last;
    }
}
