package dev.pushbench.lab.client.websocket;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.wire.FramedClient;
import dev.pushbench.lab.client.wire.UpgradingWire;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A transport on a WebSocket, with any framings that it always has. */
abstract class AbstractWebSocketTransport implements ClientTransport {
    static final FramedClient.Carrier CARRIER = UpgradingWire.ifAskedFor(WebSocketWire::wires);

    abstract List<String> framings();

    @Override
    public List<String> routeKeys() {
        return TargetSection.socketKeys();
    }

    @Override
    public Protocol.Socket readRoute(TargetSection section) {
        return section.socket(framings());
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        return FramedClient.subscriber(CARRIER, client, route(client), inbox);
    }

    @Override
    public Optional<Connection> subscriberOfSeveral(ClientContext client, Inbox inbox) {
        return Optional.of(route(client))
                .filter(ClientFramings::subscribeToSeveral)
                .map(socket -> FramedClient.subscriber(CARRIER, client, socket, inbox));
    }

    @Override
    public Optional<Sender> twoWay(ClientContext client, Inbox inbox, Receipts receipts) {
        return Optional.ofNullable(client.protocol().publish().socket())
                .filter(outlet -> outlet.shares(route(client)))
                .map(outlet -> FramedClient.sender(CARRIER, client, route(client), outlet, inbox, receipts));
    }

    @Override
    public Optional<Sender> publisher(ClientContext client, Receipts receipts) {
        return sender(client, client.protocol().publish(), null, receipts);
    }

    @Override
    public Optional<Sender> echo(ClientContext client, Inbox inbox, Receipts receipts) {
        return sender(client, client.protocol().echo(), inbox, receipts);
    }

    private static Optional<Sender> sender(
            ClientContext client, Protocol.Outlets outlets, @Nullable Inbox inbox, Receipts receipts) {
        return Optional.ofNullable(outlets.socket())
                .map(outlet -> FramedClient.sender(CARRIER, client, outlet.socket(), outlet, inbox, receipts));
    }

    private Protocol.Socket route(ClientContext client) {
        return client.protocol().route(this, Protocol.Socket.class);
    }
}
