package dev.pushbench.server.webrtc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pushbench.rtc.Peer;
import dev.pushbench.server.budget.Account;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.OrderedPublisher;
import dev.pushbench.server.request.Publisher;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** One client, from its offer until its peer is freed. Confined to the sessions' thread. */
final class Session implements Peer.Listener {
    /** How long a client gets to take the notice that says why its channel closes. */
    static final Duration LINGER = Duration.ofSeconds(1);

    /** Completes once the peer is closed. */
    final CompletableFuture<Boolean> gone = new CompletableFuture<>();

    private final Sessions.Shared shared;
    private final Sessions.Client client;
    private final Admission.Seat seat;
    private final Buffers buffers;
    private final Peer peer;
    private final OrderedPublisher publisher;
    private final Future<?> expiry;
    private @Nullable ChannelSubscriber subscriber;
    private boolean left;

    Session(Sessions.Shared shared, Sessions.Client client) {
        this.shared = shared;
        this.client = client;
        this.seat = client.seat();
        this.buffers = new Buffers(shared.budget());
        this.peer = new Peer(shared.stack(), shared.settings().ice(), shared.thread(), this);
        this.publisher = new OrderedPublisher(
                shared.store(),
                seat.topic(),
                shared.thread(),
                this::acknowledge,
                cause -> dismiss(WebSocketCloseStatus.TRY_AGAIN_LATER, cause, Disconnect.ERROR));
        this.expiry = shared.thread()
                .schedule(
                        () -> drop(Disconnect.STALLED),
                        shared.settings().connectTimeout().toNanos(),
                        TimeUnit.NANOSECONDS);
    }

    CompletableFuture<String> answer() {
        return peer.answer(client.offer().sdp());
    }

    boolean isOn(String topicName) {
        return !left && seat.topic().name().equals(topicName);
    }

    @Override
    public void opened() {
        expiry.cancel(false);
        if (client.wish().receives()) {
            ChannelSubscriber.Outlet outlet = new ChannelSubscriber.Outlet(
                    this::send, peer::isWritable, client.offer().largestMessage());
            subscriber = new ChannelSubscriber(seat.topic(), outlet, shared.thread(), shared.loans(), shared.meters());
            subscriber.open(client.wish().start());
        }
    }

    @Override
    public boolean hasRoomFor(int bytes) {
        return buffers.arrived(bytes);
    }

    @Override
    public void received(byte[] message, boolean binary, long arrivalNanos) {
        buffers.read(message.length);
        seat.meters().bytes().received().increment(message.length);
        if (left) {
            return; // What follows a refused message must not be published after it.
        }
        if (message.length > shared.rules().maxBytes()) {
            dismiss(WebSocketCloseStatus.MESSAGE_TOO_BIG, shared.rules().tooLarge(), Disconnect.TOO_LARGE);
        } else if (binary) {
            dismiss(WebSocketCloseStatus.INVALID_MESSAGE_TYPE, MessageRules.NOT_TEXT, Disconnect.BAD_INPUT);
        } else if (MessageRules.isUtf8(message)) {
            publisher.publish(message);
        } else {
            dismiss(WebSocketCloseStatus.INVALID_PAYLOAD_DATA, MessageRules.NOT_UTF8, Disconnect.BAD_INPUT);
        }
    }

    private void acknowledge(String id) {
        if (client.wish().wantsAcks() && !left) {
            send(Publisher.ack(id).getBytes(UTF_8));
            Account outbound = shared.budget().outbound();
            if (outbound.isOverdrawn() && !peer.isWritable()) {
                dismiss(
                        WebSocketCloseStatus.TRY_AGAIN_LATER,
                        requireNonNull(outbound.refusal().getMessage()),
                        Disconnect.ERROR);
            }
        }
    }

    private void send(byte[] json) {
        seat.meters().bytes().sent().increment(json.length);
        peer.send(json);
        // Up to its high mark the amount is only a bound, and the library may well have sent it all.
        if (!peer.isWritable()) {
            buffers.unsent(peer.unsentBytes());
        }
    }

    @Override
    public void drained() {
        buffers.unsent(peer.unsentBytes());
        if (subscriber != null) {
            subscriber.wake();
        }
    }

    @Override
    public void ended(Peer.Ending ending) {
        drop(
                switch (ending) {
                    case CLOSED -> Disconnect.CLIENT;
                    case UNREACHABLE -> Disconnect.STALLED;
                    case OVERRUN -> Disconnect.ERROR;
                });
    }

    void dropIfStalled(long timeoutNanos) {
        long stalledNanos = peer.stalledNanos();
        buffers.unsent(peer.unsentBytes());
        if (stalledNanos >= timeoutNanos) {
            drop(Disconnect.STALLED);
        }
    }

    /** A data channel has no close codes, so a notice carries the one that a WebSocket would get. */
    void dismiss(WebSocketCloseStatus status, String text, Disconnect reason) {
        if (!peer.isOpen()) {
            drop(reason);
        } else if (!left) {
            leave(reason);
            send(JsonMapper.shared()
                    .createObjectNode()
                    .put("notice", "closed")
                    .put("code", status.code())
                    .put("reason", text)
                    .toString()
                    .getBytes(UTF_8));
            peer.finish();
            shared.thread().schedule(() -> drop(reason), LINGER.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    /** The first reason given is the one counted; an offer that was refused has none. */
    void drop(@Nullable Disconnect reason) {
        leave(reason);
        peer.close();
        buffers.close();
        gone.complete(true);
    }

    private void leave(@Nullable Disconnect reason) {
        if (!left) {
            left = true;
            expiry.cancel(false);
            if (subscriber != null) {
                subscriber.stop();
            }
            if (reason != null) {
                shared.meters().countDisconnect(reason);
            }
            seat.release();
        }
    }
}
