package dev.pushbench.lab.client.webrtc;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.client.http.ErrorText;
import dev.pushbench.rtc.Ice;
import dev.pushbench.rtc.Packets;
import dev.pushbench.rtc.Peer;
import dev.pushbench.rtc.Reliability;
import dev.pushbench.rtc.RtcException;
import dev.pushbench.rtc.Stack;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One client's end of one data channel: it has a limited time to open, counts its traffic, and reports its end once. */
final class DataChannel implements Peer.Listener, Traffic.DatagramChannel {
    private static final Stack STACK = new Stack();

    private final EventLoop loop;
    private final Reliability reliability;
    private final Traffic traffic;
    private final ErrorText errors;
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

    /** Makes the channels of one client. */
    record Factory(EventLoop loop, ClientOptions options, Traffic traffic, ErrorText errors) {
        Factory(ClientContext client) {
            this(client.loop(), client.options(), client.traffic(), client.errors());
        }

        DataChannel create(Owner owner) {
            return new DataChannel(loop, options, traffic, errors, owner);
        }
    }

    private DataChannel(EventLoop loop, ClientOptions options, Traffic traffic, ErrorText errors, Owner owner) {
        this.loop = loop;
        this.reliability = options.channel();
        this.traffic = traffic;
        this.errors = errors;
        this.owner = owner;
        long patience = options.patience().toSeconds();
        this.deadline = loop.schedule(
                () -> fail("the data channel did not open within " + patience + " s; UDP may be blocked"),
                patience,
                TimeUnit.SECONDS);
    }

    void offer(Consumer<String> send) {
        negotiate(fresh -> fresh.offer(reliability).thenAccept(send));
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
                peer = new Peer(STACK, Ice.LOCAL, loop, this);
            }
            step.apply(peer).whenComplete((done, failure) -> {
                if (failure != null) {
                    fail(errors.describe(failure));
                }
            });
        } catch (RtcException unavailable) {
            fail(errors.describe(unavailable));
        }
    }

    boolean isWritable() {
        return peer != null && peer.isWritable();
    }

    void send(byte[] message) {
        if (peer != null) {
            payload = payload.plus(new Packets(0, message.length, 0));
            traffic.countMessage(0, message.length);
            peer.send(message);
        }
    }

    @Override
    public CompletableFuture<Packets> overhead() {
        return CompletableFuture.supplyAsync(this::overheadOnLoop, loop).thenCompose(packets -> packets);
    }

    private CompletableFuture<Packets> overheadOnLoop() {
        Packets messages = payload;
        return peer == null || closed
                ? CompletableFuture.completedFuture(Packets.NONE)
                : peer.packets().thenApply(all -> all.minus(messages));
    }

    @Override
    public void opened() {
        deadline.cancel(false);
        traffic.add(this);
        owner.opened();
    }

    @Override
    public void received(byte[] message, boolean binary, long arrivalNanos) {
        owner.received(message);
        payload = payload.plus(new Packets(message.length, 0, 1));
        traffic.countMessage(message.length, 0);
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
        traffic.remove(this);
        if (peer != null) {
            peer.close();
        }
    }
}
