package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.connection.QuicLink;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http3.DefaultHttp3DataFrame;
import io.netty.handler.codec.http3.DefaultHttp3UnknownFrame;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpStatus;

/** What all sessions share: opening, limits, heartbeats and closing. Confined to the connection's event loop. */
abstract class Session implements Occupant, Inbox {

    private static final int CLOSE_SESSION_CAPSULE = 0x2843;
    private static final int LONGEST_CLOSE_REASON = 1024;

    /** A tab of Chromium 156 crashes if its session is closed just as the end of one of its streams is acknowledged. */
    private static final long CLOSE_DELAY_MILLIS = 50;

    /** HTTP/3 reserves this type of frame for being ignored. Netty has no way to send QUIC's own ping. */
    private static final int IGNORED_FRAME = 0x40;

    /** Datagrams cannot be paused as a socket can, so a client that sends on and reads no answers is closed. */
    private static final long MOST_UNREAD_BYTES = 16 << 20;

    final QuicLink link;
    final OneWayStreams streams;
    final Datagrams datagrams;
    private final Client client;
    private final QuicStreamChannel request;
    private final MessageRules rules;
    private int unfinishedMessages;
    private boolean ended;

    Session(Client client, QuicStreamChannel request, MessageRules rules) {
        this.client = client;
        this.link = client.link;
        this.request = request;
        this.rules = rules;
        this.streams = new OneWayStreams(link, request.streamId());
        this.datagrams = new Datagrams(link, request.streamId(), client.largestDatagram());
    }

    abstract ChannelHandler twoWayReader();

    /** The payload stays the caller's. */
    abstract void onDatagram(ByteBuf payload);

    /** The client has been told that the session is open. */
    void opened() {}

    final long id() {
        return request.streamId();
    }

    final void accept(Connect connect) {
        connect.setResponseHeader("Sec-WebTransport-Http3-Draft", "draft02");
        request.writeAndFlush(connect.answer(HttpStatus.OK));
        client.begin(this);
        if (!ended) {
            opened();
        }
    }

    @Override
    public final boolean hasEnded() {
        return ended;
    }

    @Override
    public final int maxBytes() {
        return rules.maxBytes();
    }

    @Override
    public final Account account() {
        return link.budget().inbound();
    }

    @Override
    public final void progressed(int moreUnfinished) {
        unfinishedMessages += moreUnfinished;
        link.received(unfinishedMessages > 0);
    }

    @Override
    public final void refuseTooLarge() {
        close(WebSocketCloseStatus.MESSAGE_TOO_BIG, rules.tooLarge(), Disconnect.TOO_LARGE);
    }

    @Override
    public final void refuseMalformed(String cause) {
        close(WebSocketCloseStatus.INVALID_PAYLOAD_DATA, cause, Disconnect.BAD_INPUT);
    }

    @Override
    public final void refuseForNow(String cause) {
        close(WebSocketCloseStatus.TRY_AGAIN_LATER, cause, Disconnect.ERROR);
    }

    /** Closes the session unless an answer of this size may be kept for the client. */
    final boolean hasRoomToAnswer(int bytes) {
        Account outbound = link.budget().outbound();
        if (link.unsentBytes() > MOST_UNREAD_BYTES) {
            refuseForNow("More than " + MOST_UNREAD_BYTES + " bytes of answers are unread");
        } else if (!outbound.hasRoomFor(bytes)
                || (link.unsentBytes() > Account.SMALL_BYTES && outbound.isOverdrawn())) {
            refuseForNow(requireNonNull(outbound.refusal().getMessage()));
        }
        return !ended;
    }

    /** The codes are a WebSocket's. */
    final void close(WebSocketCloseStatus status, String text, Disconnect reason) {
        if (ended) {
            return;
        }
        link.end(reason);
        request.eventLoop().schedule(() -> sendClose(status, text), CLOSE_DELAY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void sendClose(WebSocketCloseStatus status, String text) {
        if (!request.isActive()) {
            return;
        }
        byte[] words = text.getBytes(US_ASCII);
        int length = Math.min(words.length, LONGEST_CLOSE_REASON);
        ByteBuf capsule = request.alloc()
                .directBuffer()
                .writeBytes(VarInts.bytesOf(CLOSE_SESSION_CAPSULE, (long) Integer.BYTES + length))
                .writeInt(status.code())
                .writeBytes(words, 0, length);
        request.writeAndFlush(new DefaultHttp3DataFrame(capsule)).addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
    }

    @Override
    public final void heartbeat() {
        QuicStreamChannel control = Http3.getLocalControlStream(link.connection());
        if (control != null && control.isWritable()) {
            control.writeAndFlush(new DefaultHttp3UnknownFrame(IGNORED_FRAME, Unpooled.EMPTY_BUFFER));
        }
    }

    @Override
    public final void farewell() {
        close(WebSocketCloseStatus.ENDPOINT_UNAVAILABLE, Admission.SHUTTING_DOWN, Disconnect.SHUTDOWN);
    }

    @Override
    public void ended() {
        ended = true;
        streams.close();
        datagrams.close();
    }
}
