package dev.pushbench.server.webtransport;

import dev.pushbench.server.connection.QuicLink;
import dev.pushbench.server.metrics.Disconnect;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Sends a session's datagrams without ever filling QUIC's queue, since Netty would then drop them and tell nobody.
 *
 * <p>The queue's length cannot be read. But QUIC sends whatever its congestion window allows at once, so if a flush
 * yields a packet, the queue was empty before it. Once too many flushes have yielded none, datagrams wait here, and
 * single ones are tried until one leaves at once.
 */
final class Datagrams implements AutoCloseable {

    static final int QUEUE_LENGTH = 2048;
    static final int MOST_PER_FLUSH = 256;

    private static final int MOST_MAYBE_QUEUED = 2 * MOST_PER_FLUSH;
    private static final long FIRST_TRY_MILLIS = 2;
    private static final long LONGEST_TRY_MILLIS = 250;

    private final QuicLink link;
    private final SocketMeter socket;
    private final byte[] header;
    private final int limit;
    private final Queue<QuicLink.Held> waiting = new ArrayDeque<>(0);
    private int unflushed;
    private int maybeQueued;

    Datagrams(QuicLink link, long sessionId, int largestDatagram) {
        this.link = link;
        this.socket = link.connection().parent().pipeline().get(SocketMeter.class);
        this.header = VarInts.bytesOf(sessionId / 4);
        this.limit = Math.max(0, largestDatagram - header.length);
    }

    /** The most bytes that one datagram carries to this client. */
    int limit() {
        return limit;
    }

    /** Copies a payload that is within the {@link #limit()}. It leaves with the next flush. */
    void add(ByteBuf bytes, int index, int length) {
        ByteBuf datagram = link.connection()
                .alloc()
                .directBuffer(header.length + length)
                .writeBytes(header)
                .writeBytes(bytes, index, length);
        if (waiting.isEmpty() && maybeQueued < MOST_MAYBE_QUEUED) {
            write(datagram);
            return;
        }
        if (waiting.isEmpty()) {
            tryAfter(FIRST_TRY_MILLIS);
        }
        waiting.add(link.hold(datagram));
    }

    void flush() {
        if (unflushed > 0) {
            long before = socket.packetsSent();
            link.connection().flush();
            maybeQueued = unflushed + (socket.packetsSent() == before ? maybeQueued : 0);
            unflushed = 0;
        }
    }

    private void write(ByteBuf datagram) {
        unflushed++;
        link.connection().write(datagram, link.connection().voidPromise());
    }

    private void tryAfter(long millis) {
        link.connection().eventLoop().schedule(() -> tryAgain(millis), millis, TimeUnit.MILLISECONDS);
    }

    private void tryAgain(long waitedMillis) {
        if (maybeQueued >= QUEUE_LENGTH) {
            link.end(Disconnect.STALLED);
        }
        while (!waiting.isEmpty()) {
            for (int left = maybeQueued < MOST_MAYBE_QUEUED ? MOST_PER_FLUSH : 1;
                    left > 0 && !waiting.isEmpty();
                    left--) {
                write(waiting.remove().take());
            }
            flush();
            if (maybeQueued >= MOST_MAYBE_QUEUED && !waiting.isEmpty()) {
                tryAfter(Math.min(2 * waitedMillis, LONGEST_TRY_MILLIS));
                return;
            }
        }
    }

    @Override
    public void close() {
        while (!waiting.isEmpty()) {
            waiting.remove().take().release();
        }
    }
}
