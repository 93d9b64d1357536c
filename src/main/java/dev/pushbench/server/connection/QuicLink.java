package dev.pushbench.server.connection;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.wire.SharedBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http3.Http3ErrorCode;
import io.netty.handler.codec.http3.Http3Exception;
import io.netty.handler.codec.quic.DefaultQuicStreamFrame;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicException;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.util.HashSet;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The link of a QUIC connection, with all its streams. QUIC takes only what congestion and flow control let it send,
 * and the rest waits here. A client that has gone silent is found by QUIC's own idle timeout.
 */
@API(status = INTERNAL)
public final class QuicLink extends Link {

    /** What a waiting write takes besides its bytes. */
    private static final int BYTES_PER_WRITE = 160;

    private final QuicChannel connection;
    private final Set<Held> held = new HashSet<>();

    QuicLink(QuicChannel connection, Meters meters, MemoryBudget budget, EventLoopMonitor monitor) {
        super(connection, meters, budget, monitor);
        this.connection = connection;
    }

    /** Bytes that wait for the client. They count in the memory budget, and the link is unwritable meanwhile. */
    public final class Held {

        private final ByteBuf bytes;
        private final int cost;

        private Held(ByteBuf bytes) {
            this.bytes = bytes;
            this.cost = BYTES_PER_WRITE + (SharedBuffer.backs(bytes) ? 0 : bytes.readableBytes());
            held.add(this);
            unsent.resize(unsent.bytes() + cost);
        }

        /** Gives the bytes back, to be written or released. */
        public ByteBuf take() {
            bytesWritten -= bytes.readableBytes();
            forget();
            return bytes;
        }

        private void forget() {
            held.remove(this);
            unsent.resize(unsent.bytes() - cost);
            tellIfDrained();
        }
    }

    public QuicChannel connection() {
        return connection;
    }

    /** For bytes that cannot be written yet. */
    public Held hold(ByteBuf bytes) {
        bytesWritten += bytes.readableBytes();
        return new Held(bytes);
    }

    /**
     * Takes over a direct buffer, whose reader index then shows how much the client has taken. A stream that refuses it
     * is closed.
     */
    public ChannelFuture send(QuicStreamChannel stream, ByteBuf bytes, boolean last) {
        bytesWritten += bytes.readableBytes();
        ChannelFuture written = stream.writeAndFlush(last ? new DefaultQuicStreamFrame(bytes, true) : bytes);
        if (!written.isDone()) {
            Held rest = new Held(bytes);
            written.addListener(done -> rest.forget());
        }
        return written.isSuccess() ? written : written.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** The memory that waits for this client alone. */
    public long unsentBytes() {
        return unsent.bytes();
    }

    /** A client that has anything waiting gets no more, so that it holds one batch at most. */
    @Override
    public boolean isWritable() {
        return held.isEmpty();
    }

    /** Bytes are counted on the UDP socket, which all connections share. */
    @Override
    public void countAs(@Nullable ByteCounters counters) {}

    @Override
    public void countBytesRead() {}

    @Override
    long bytesWaiting() {
        long bytes = 0;
        for (Held part : held) {
            bytes += part.bytes.readableBytes();
        }
        return bytes;
    }

    /** Closing a QUIC connection discards what is under way, so the client gets time to close it first. */
    @Override
    public void closeGently() {
        beginClosing();
    }

    /** The client has left, and is owed nothing more. */
    public void closeNow() {
        beginClosing();
        abort();
    }

    /** In a task of its own, since the native connection must not be freed while Netty reads from it. */
    @Override
    void drop(ChannelHandlerContext ctx) {
        ctx.executor().execute(() -> {
            if (connection.isOpen()) {
                connection.close(true, Http3ErrorCode.H3_NO_ERROR.code(), Unpooled.EMPTY_BUFFER);
            }
        });
    }

    @Override
    @Nullable
    Disconnect cause() {
        return reason == null && connection.isTimedOut() ? Disconnect.STALLED : reason;
    }

    /** A bad packet may be anyone's, and the codecs close the connection themselves where the protocol says so. */
    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (!(cause instanceof QuicException || cause instanceof Http3Exception)) {
            fail(cause);
        }
    }
}
