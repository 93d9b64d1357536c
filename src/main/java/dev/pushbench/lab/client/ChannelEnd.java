package dev.pushbench.lab.client;

import dev.pushbench.rtc.Ice;
import dev.pushbench.rtc.Packets;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.RtcException;
import dev.pushbench.rtc.Stack;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One client's end of one data channel: it has a limited time to open, counts its traffic, and reports its end once. */
final class ChannelEnd implements Peer.Listener {
    private static final Stack STACK = new Stack();

    final Dialer dialer;
    private final Owner owner;
    private final Future<?> deadline;
    private @Nullable Peer peer;
    private boolean closed;
    private Packets payload = Packets.NONE;

    interface Owner {
        void opened();

        void received(byte[] message);

        void drained();

        void lost(String cause);
    }

    ChannelEnd(Dialer dialer, Owner owner) {
        this.dialer = dialer;
        this.owner = owner;
        long patience = dialer.terms().patience().toSeconds();
        this.deadline = dialer.loop()
                .schedule(
                        () -> fail("the data channel did not open within " + patience + " s; UDP may be blocked"),
                        patience,
                        TimeUnit.SECONDS);
    }

    void offer(Consumer<String> send) {
        negotiate(fresh -> fresh.offer(dialer.terms().channel()).thenAccept(send));
    }

    void answer(String offer, Consumer<String> send) {
        negotiate(fresh -> fresh.answer(offer).thenAccept(send));
    }

    void accept(String answer) {
        negotiate(offerer -> offerer.accept(answer));
    }

    private void negotiate(Function<Peer, CompletableFuture<?>> step) {
        if (closed) {
            return;
        }
        try {
            if (peer == null) {
                peer = new Peer(STACK, Ice.LOCAL, dialer.loop(), this);
            }
            step.apply(peer).whenComplete((done, failure) -> {
                if (failure != null) {
                    fail(dialer.describe(failure));
                }
            });
        } catch (RtcException unavailable) {
            fail(dialer.describe(unavailable));
        }
    }

    boolean isWritable() {
        return peer != null && peer.isWritable();
    }

    void send(byte[] message) {
        if (peer != null) {
            payload = payload.plus(new Packets(0, message.length, 0));
            dialer.traffic().countMessage(0, message.length);
            peer.send(message);
        }
    }

    /** What UDP has carried beyond the messages themselves. Only on the client's loop. */
    CompletableFuture<Packets> overhead() {
        Packets messages = payload;
        return peer == null || closed
                ? CompletableFuture.completedFuture(Packets.NONE)
                : peer.packets().thenApply(all -> all.minus(messages));
    }

    @Override
    public void opened() {
        deadline.cancel(false);
        dialer.traffic().channels.add(this);
        owner.opened();
    }

    @Override
    public void received(byte[] message, boolean binary, long arrivalNanos) {
        owner.received(message);
        payload = payload.plus(new Packets(message.length, 0, 1));
        dialer.traffic().countMessage(message.length, 0);
    }

    @Override
    public void drained() {
        owner.drained();
    }

    @Override
    public void ended(Peer.Ending ending) {
        fail(ending.cause());
    }

    void fail(String cause) {
        if (!closed) {
            close();
            owner.lost(cause);
        }
    }

    void close() {
        closed = true;
        deadline.cancel(false);
        dialer.traffic().channels.remove(this);
        if (peer != null) {
            peer.close();
        }
    }
}
