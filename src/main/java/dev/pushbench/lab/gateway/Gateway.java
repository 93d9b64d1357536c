package dev.pushbench.lab.gateway;

import dev.pushbench.lab.client.Clients;
import dev.pushbench.lab.client.Mailbox;
import dev.pushbench.lab.plan.GatewayMode;
import dev.pushbench.rtc.Ice;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.Stack;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Answers every offer in its mailbox, and joins the channels of each group. Confined to one event loop. */
final class Gateway {
    private static final long COLLECTING_MILLIS = 250;
    private static final long CONNECT_SECONDS = 30;

    private final GatewayMode mode;
    private final EventLoop loop;
    private final GatewayMeters meters;
    private final Mailbox mailbox;
    private final Stack stack = new Stack();
    private final List<Port> ports = new ArrayList<>();
    private final Map<String, Relay> groups = new HashMap<>();

    Gateway(GatewayMode mode, Clients clients, String mailboxName, EventLoop loop, GatewayMeters meters) {
        this.mode = mode;
        this.loop = loop;
        this.meters = meters;
        this.mailbox = new Mailbox(clients, mailboxName, this::answer);
    }

    CompletableFuture<Void> open() {
        if (mode == GatewayMode.MULTIPLEX) {
            loop.scheduleAtFixedRate(
                    () -> groups.values().forEach(Relay::flush),
                    COLLECTING_MILLIS,
                    COLLECTING_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
        return mailbox.open();
    }

    private void answer(Mailbox.Signal offer) {
        Port port = new Port(offer.group());
        ports.add(port);
        if (offer.listens()) {
            port.relay.receivers.add(port);
        }
        port.peer
                .answer(offer.sdp())
                .thenCompose(sdp -> mailbox.post(offer.from(), new Mailbox.Signal(mailbox.name, sdp, "", false)))
                .exceptionally(failure -> {
                    System.err.println("The gateway could not answer " + offer.from() + ": " + failure);
                    return null;
                });
    }

    /** One peer's channel. */
    private final class Port implements Peer.Listener, Consumer<byte[]> {
        private final String group;
        private final Relay relay;
        private final Peer peer = new Peer(stack, Ice.LOCAL, loop, this);
        private final Future<?> expiry = loop.schedule(this::close, CONNECT_SECONDS, TimeUnit.SECONDS);

        Port(String group) {
            this.group = group;
            this.relay = groups.computeIfAbsent(group, first -> new Relay(mode, meters));
        }

        @Override
        public void opened() {
            expiry.cancel(false);
        }

        @Override
        public void received(byte[] message, boolean binary, long arrivalNanos) {
            relay.pass(message, arrivalNanos);
        }

        @Override
        public void accept(byte[] message) {
            peer.send(message);
        }

        @Override
        public void ended(Peer.Ending ending) {
            close();
        }

        private void close() {
            expiry.cancel(false);
            peer.close();
            ports.remove(this);
            if (ports.stream().noneMatch(port -> port.group.equals(group))) {
                groups.remove(group);
            }
        }
    }
}
