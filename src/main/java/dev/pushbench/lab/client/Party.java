package dev.pushbench.lab.client;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** @deprecated use {@link PeerClient} */
@Deprecated
public final class Party implements Sender {
    private final PeerClient peer;

    Party(PeerClient peer) {
        this.peer = peer;
    }

    public void meet(@Nullable Inbox own, Party other, @Nullable Inbox others) {
        peer.meet(own, other.peer, others);
    }

    public void join(String gateway, String group, @Nullable Inbox inbox) {
        peer.join(gateway, group, inbox);
    }

    public void bundle(int copies) {
        peer.bundle(copies);
    }

    @Override
    public CompletableFuture<Void> open() {
        return peer.open();
    }

    @Override
    public boolean isReady() {
        return peer.isReady();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        peer.send(payload, ticket);
    }

    @Override
    public void flush() {
        peer.flush();
    }

    @Override
    public void close() {
        peer.close();
    }
}
