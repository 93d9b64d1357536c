package dev.pushbench.server.webtransport;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.connection.QuicLink;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.Queue;

/** Opens a session's one-way streams as fast as the client allows. A message that finds none waits. */
final class OneWayStreams implements AutoCloseable {

    /**
     * Netty looks at what more the client has allowed only once its own count is zero and another packet arrives. So
     * that no message waits a round trip for that, the last few streams are opened ahead of their use.
     */
    private static final int OPENED_AHEAD = 32;

    private final QuicLink link;
    private final byte[] header;
    private final Queue<QuicStreamChannel> unused = new ArrayDeque<>(0);
    private final Queue<QuicLink.Held> waiting = new ArrayDeque<>(0);

    OneWayStreams(QuicLink link, long sessionId) {
        this.link = link;
        this.header = StreamHeader.ofOneWay(sessionId);
    }

    /** A stream that stays open, with its header sent. The client must have allowed one. */
    QuicStreamChannel open() {
        QuicStreamChannel stream = create();
        link.send(stream, begin(0), false);
        return stream;
    }

    /** Takes over a direct buffer, and sends it as the whole of a stream. */
    void send(ByteBuf message) {
        if (waiting.isEmpty() && hasStream()) {
            sendNow(message);
        } else {
            waiting.add(link.hold(message));
        }
    }

    /** The client has allowed more streams. */
    void resume() {
        while (!waiting.isEmpty() && hasStream()) {
            sendNow(waiting.remove().take());
        }
    }

    private boolean hasStream() {
        if (unused.isEmpty() && link.connection().isActive()) {
            long allowed = link.connection().peerAllowedStreams(QuicStreamType.UNIDIRECTIONAL);
            for (long left = allowed > OPENED_AHEAD ? 1 : allowed; left > 0; left--) {
                unused.add(create());
            }
        }
        return !unused.isEmpty();
    }

    /** Netty sends a packet for each write, so a small message is joined to the header. A large one stays shared. */
    private void sendNow(ByteBuf message) {
        QuicStreamChannel stream = unused.remove();
        if (message.readableBytes() > Account.SMALL_BYTES) {
            link.send(stream, begin(0), false);
            link.send(stream, message, true);
        } else {
            ByteBuf whole = begin(message.readableBytes()).writeBytes(message);
            message.release();
            link.send(stream, whole, true);
        }
    }

    private ByteBuf begin(int bytesToFollow) {
        return link.connection()
                .alloc()
                .directBuffer(header.length + bytesToFollow)
                .writeBytes(header);
    }

    /** On the connection's own event loop the result is there at once. */
    private QuicStreamChannel create() {
        Future<QuicStreamChannel> created = link.connection().createStream(QuicStreamType.UNIDIRECTIONAL, null);
        if (!created.isSuccess()) {
            throw new IllegalStateException("Cannot open a stream that the client has allowed", created.cause());
        }
        return created.getNow();
    }

    @Override
    public void close() {
        while (!waiting.isEmpty()) {
            waiting.remove().take().release();
        }
    }
}
