package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.RouteSyntax;
import dev.pushbench.lab.targetfile.StreamRoute;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The whole registration of a transport: its traits, its section of a target file, and its clients. Only a subscriber is
 * required. Without a publisher or an echo of its own, its clients send by HTTP.
 */
@API(status = INTERNAL)
public interface ClientTransport extends RouteSyntax {
    /** The interval, and the phase (0 to 1) within it, are for a transport that has {@code POLL_INTERVAL}. */
    Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase);

    /** One connection for the client's topic and all its further ones, if the server is known to allow that. */
    default Optional<Connection> subscriberOfSeveral(ClientContext client, Inbox inbox) {
        return Optional.empty();
    }

    /** One connection that both publishes and subscribes, if the server allows that. */
    default Optional<Sender> twoWay(ClientContext client, Inbox inbox, Receipts receipts) {
        return Optional.empty();
    }

    default Optional<Sender> publisher(ClientContext client, Receipts receipts) {
        return Optional.empty();
    }

    default Optional<Sender> echo(ClientContext client, Inbox inbox, Receipts receipts) {
        return Optional.empty();
    }

    /** The function makes the peer's mailbox, given what is to read its signals. */
    default Optional<PeerClient> peer(
            ClientContext client, Function<Consumer<Mailbox.Signal>, Mailbox> mailboxes, @Nullable Receipts receipts) {
        return Optional.empty();
    }

    /** For one that is {@code OPTIONAL}: false if the server says that it has it off. */
    default CompletableFuture<Boolean> isSwitchedOn(ClientContext client) {
        return CompletableFuture.completedFuture(true);
    }

    /** Streams the replies to the route's requests. */
    default Optional<ReplyClient> replies(ClientContext client, StreamRoute route) {
        return Optional.empty();
    }
}
