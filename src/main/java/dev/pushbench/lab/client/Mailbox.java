package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.TransportRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A topic at which a peer takes other peers' offers and answers. It is a subscriber like any other to the service. */
public final class Mailbox implements Connection, Inbox {
    private static final JsonMapper JSON = JsonMapper.shared();

    public final String name;
    private final Clients clients;
    private final Consumer<Signal> reader;
    private final Connection subscription;

    /**
     * An offer or an answer.
     *
     * @param from the sender's mailbox
     * @param group tells a gateway which channels belong together
     * @param listens whether a gateway is to send on the channel, and not to read from it
     */
    public record Signal(String from, String sdp, String group, boolean listens) {}

    public Mailbox(Clients clients, String name, Consumer<Signal> reader) {
        this.name = name;
        this.clients = clients;
        this.reader = reader;
        this.subscription = clients.subscriber(TransportRegistry.defaultSocket(), name, this, Duration.ZERO, 0);
    }

    @Override
    public CompletableFuture<Void> open() {
        return subscription.open();
    }

    /** Publishes by POST, and completes once the service has the signal. */
    public CompletableFuture<Void> post(String to, Signal signal) {
        Posting posting = new Posting(new CompletableFuture<>());
        Sender sender = clients.httpPublisher(to, posting).orElseThrow();
        sender.send(JSON.writeValueAsBytes(signal), -1);
        return posting.done.whenComplete((done, failure) -> sender.close());
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        Signal signal;
        try {
            JsonNode message = JSON.readTree(bytes, from, to - from);
            if (!message.has("data")) {
                return 0;
            }
            signal = JSON.readValue(requireNonNull(message.get("data")).asString(), Signal.class);
        } catch (JacksonException notASignal) {
            return 0;
        }
        reader.accept(signal);
        return 1;
    }

    @Override
    public void gap(long missed) {
        // A peer whose signal was lost runs out of time, and says so.
    }

    @Override
    public void broke(String cause) {
        // Likewise.
    }

    @Override
    public void close() {
        subscription.close();
    }

    private record Posting(CompletableFuture<Void> done) implements Receipts {
        @Override
        public void acknowledged(int ticket) {
            done.complete(null);
        }

        @Override
        public void carried(int ticket) {
            acknowledged(ticket);
        }

        @Override
        public void refused(int ticket, String cause) {
            senderBroke(cause);
        }

        @Override
        public void unanswered(int ticket, String cause) {
            senderBroke(cause);
        }

        @Override
        public void senderBroke(String cause) {
            done.completeExceptionally(new LabException("a signal was not taken: " + cause));
        }

        @Override
        public void senderReady() {}
    }
}
