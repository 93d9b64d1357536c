package dev.pushbench.lab.client.poll;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.client.framing.ClientFramings;
import dev.pushbench.lab.client.wire.FramedClient;
import dev.pushbench.lab.client.wire.PollingWire;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TransportTraits.Capability;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One request after another, each of which the server holds until it has a message. With a framing, the requests carry
 * a session, in which the client also sends.
 */
@API(status = INTERNAL)
public final class LongPollTransport extends AbstractPollTransport {
    @Override
    public String name() {
        return "long-poll";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.POLLING, Capability.HTTP2, Capability.TLS, Capability.SHAPING, Capability.TARGET_FILES);
    }

    @Override
    public List<String> aliases() {
        return List.of("long-polling");
    }

    @Override
    public Optional<String> advice() {
        return Optional.of("only if a proxy on the way breaks or buffers open streams");
    }

    @Override
    public int warmUpRate() {
        return 200;
    }

    @Override
    public List<String> routeKeys() {
        return Stream.of(super.routeKeys(), List.of("error"), ClientFramings.thatPoll())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Record readRoute(TargetSection section) {
        Optional<String> framing = section.oneOf(ClientFramings.thatPoll().toArray(String[]::new));
        if (framing.isEmpty()) {
            if (section.has("error")) {
                throw section.error(
                        "error", "a poll has this only with " + Spelling.list(ClientFramings.thatPoll(), "or"));
            }
            return super.readRoute(section);
        }
        for (String key : super.routeKeys()) {
            if (section.has(key) && !key.equals("url") && !key.equals("headers")) {
                throw section.error(key, "this cannot go with " + framing.get() + ", which polls in its own way");
            }
        }
        return section.socket(List.of());
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        return session(client)
                .<Connection>map(session -> FramedClient.subscriber(PollingWire::wires, client, session, inbox))
                .orElseGet(() -> super.subscriber(client, inbox, pollInterval, phase));
    }

    @Override
    public Optional<Connection> subscriberOfSeveral(ClientContext client, Inbox inbox) {
        return session(client)
                .filter(ClientFramings::subscribeToSeveral)
                .map(session -> FramedClient.subscriber(PollingWire::wires, client, session, inbox));
    }

    @Override
    public Optional<Sender> twoWay(ClientContext client, Inbox inbox, Receipts receipts) {
        return sender(client, client.protocol().publish(), UnaryOperator.identity(), inbox, receipts);
    }

    @Override
    public Optional<Sender> publisher(ClientContext client, Receipts receipts) {
        return sender(client, client.protocol().publish(), Protocol.Socket::unsubscribed, null, receipts);
    }

    @Override
    public Optional<Sender> echo(ClientContext client, Inbox inbox, Receipts receipts) {
        return sender(client, client.protocol().echo(), Protocol.Socket::unsubscribed, inbox, receipts);
    }

    private Optional<Sender> sender(
            ClientContext client,
            Protocol.Outlets outlets,
            UnaryOperator<Protocol.Socket> role,
            @Nullable Inbox inbox,
            Receipts receipts) {
        return session(client)
                .filter(outlets::sendsInSessionOf)
                .map(session -> FramedClient.sender(
                        PollingWire::wires,
                        client,
                        role.apply(session),
                        requireNonNull(outlets.socket()),
                        inbox,
                        receipts));
    }

    private Optional<Protocol.Socket> session(ClientContext client) {
        return client.protocol().session(this);
    }
}
