package dev.pushbench.lab.client.webrtc;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Lines;
import dev.pushbench.lab.client.Mailbox;
import dev.pushbench.lab.client.PeerClient;
import dev.pushbench.lab.client.Receipts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A peer with a data channel to each of the others. */
final class WebRtcPeer implements PeerClient {
    private final DataChannel.Factory channels;
    private final Mailbox mailbox;
    private final @Nullable Receipts receipts;
    private final CompletableFuture<Void> listening = new CompletableFuture<>();
    private final Map<String, Link> linksByMailbox = new HashMap<>();
    private final List<Link> links = new ArrayList<>();
    private int copies = 1;

    WebRtcPeer(
            ClientContext client, Function<Consumer<Mailbox.Signal>, Mailbox> mailboxes, @Nullable Receipts receipts) {
        this.channels = new DataChannel.Factory(client);
        this.mailbox = mailboxes.apply(this::read);
        this.receipts = receipts;
    }

    @Override
    public void meet(@Nullable Inbox own, PeerClient peer, @Nullable Inbox others) {
        WebRtcPeer other = (WebRtcPeer) peer;
        plan(other.mailbox.name, own).call(other.listening, "");
        other.plan(mailbox.name, others);
    }

    @Override
    public void join(String gateway, String group, @Nullable Inbox inbox) {
        plan(gateway, inbox).call(CompletableFuture.completedFuture(null), group);
    }

    @Override
    public void bundle(int copies) {
        this.copies = copies;
    }

    private Link plan(String other, @Nullable Inbox inbox) {
        Link link = new Link(other, inbox);
        linksByMailbox.put(other, link);
        links.add(link);
        return link;
    }

    @Override
    public CompletableFuture<Void> open() {
        CompletableFuture<Void> opened = mailbox.open().thenCompose(subscribed -> {
            links.forEach(link -> link.end = channels.create(link));
            listening.complete(null);
            CompletableFuture<Void> all =
                    CompletableFuture.allOf(links.stream().map(link -> link.up).toArray(CompletableFuture<?>[]::new));
            links.forEach(link -> link.up.exceptionally(failure -> {
                all.completeExceptionally(failure);
                return null;
            }));
            return all;
        });
        return opened.whenComplete((done, failure) -> mailbox.close());
    }

    private void read(Mailbox.Signal signal) {
        Link link = linksByMailbox.get(signal.from());
        if (link != null && link.calls) {
            link.end().accept(signal.sdp());
        } else if (link != null) {
            link.end().answer(signal.sdp(), answer -> link.post(answer, ""));
        }
    }

    @Override
    public boolean isReady() {
        return links.stream().allMatch(link -> link.end != null && link.end.isWritable());
    }

    @Override
    public void send(byte[] payload, int ticket) {
        byte[] message = copies == 1 ? payload : Lines.join(Collections.nCopies(copies, payload));
        links.forEach(link -> link.end().send(message));
        requireNonNull(receipts).carried(ticket);
    }

    @Override
    public void flush() {
        // Each message leaves as it is sent.
    }

    @Override
    public void close() {
        mailbox.close();
        links.stream()
                .filter(link -> link.end != null)
                .forEach(link -> link.end().close());
    }

    private final class Link implements DataChannel.Owner {
        private final String other;
        private final @Nullable Inbox inbox;
        private final CompletableFuture<Void> up = new CompletableFuture<>();
        private @Nullable DataChannel end;
        private boolean calls;

        Link(String other, @Nullable Inbox inbox) {
            this.other = other;
            this.inbox = inbox;
        }

        DataChannel end() {
            return requireNonNull(end);
        }

        void call(CompletableFuture<Void> otherListens, String group) {
            calls = true;
            listening.runAfterBothAsync(otherListens, () -> end().offer(offer -> post(offer, group)), channels.loop());
        }

        void post(String sdp, String group) {
            mailbox.post(other, new Mailbox.Signal(mailbox.name, sdp, group, inbox != null))
                    .exceptionally(failure -> {
                        end().fail(channels.errors().describe(failure));
                        return null;
                    });
        }

        @Override
        public void opened() {
            up.complete(null);
        }

        @Override
        public void received(byte[] message) {
            if (inbox != null) {
                inbox.receive(message, 0, message.length);
            }
        }

        @Override
        public void drained() {
            if (receipts != null) {
                receipts.senderReady();
            }
        }

        @Override
        public void lost(String cause) {
            if (up.completeExceptionally(new LabException(cause))) {
                return;
            }
            if (inbox != null) {
                inbox.broke(cause);
            }
            if (receipts != null) {
                receipts.senderBroke(cause);
            }
        }
    }
}
