package dev.pushbench.server.connection;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.wire.SharedBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.unix.Socket;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** The link next to a socket, below TLS. It counts bytes, and closes in a way that lets the client read the last ones. */
final class SocketLink extends Link {
    /** What Netty's queue takes for a write besides its bytes. */
    private static final int BYTES_PER_WRITE = 96;

    /** There is one for as long as the connection carries HTTP/1 requests. */
    @Nullable
    RequestGate gate;

    private @Nullable ByteCounters counters;
    private long uncountedBytesRead;
    private boolean hadRequest;
    private boolean hasStreams;

    /** Written since the socket was last seen to have taken everything, shared buffers aside. */
    private long ownBytes;

    private boolean awaitsDrain;

    SocketLink(Channel channel, Meters meters, MemoryBudget budget, EventLoopMonitor monitor) {
        super(channel, meters, budget, monitor);
        meters.connections().incrementAndGet();
    }

    @Override
    void closed() {
        super.closed();
        meters.connections().decrementAndGet();
    }

    /** A client that has anything waiting gets no more, so that it holds one batch at most. */
    @Override
    public boolean isWritable() {
        return !awaitsDrain && channel.isWritable();
    }

    @Override
    boolean isReading() {
        return gate != null
                ? !gate.isAnswering()
                : !webSocket || channel.config().isAutoRead();
    }

    Link attachStream(Channel stream) {
        hasStreams = true;
        Link link = new StreamLink(stream, this);
        link.attach();
        return link;
    }

    @Override
    public void countAs(@Nullable ByteCounters counters) {
        if (!hadRequest && counters != null) {
            counters.sent().increment((double) bytesWritten); // The first request pays for the handshakes.
        }
        hadRequest = true;
        this.counters = counters;
        countBytesRead();
    }

    @Override
    public void countBytesRead() {
        if (counters != null && uncountedBytesRead > 0) {
            counters.received().increment((double) uncountedBytesRead);
        }
        uncountedBytesRead = 0;
    }

    @Override
    long bytesWaiting() {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        return waiting == null || waiting.isEmpty() ? 0 : waiting.totalPendingWriteBytes() - waiting.currentProgress();
    }

    /** Streams count their own ends. */
    @Override
    @Nullable
    Disconnect cause() {
        return hasStreams ? null : reason;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        int size = message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
        uncountedBytesRead += size;
        if (webSocket) {
            liveness.heard();
            countBytesRead();
        }
        if (closing) {
            ReferenceCountUtil.release(message);
            return;
        }
        RequestGate requests = gate;
        if (requests != null) {
            requests.beforeRead(size);
        }
        ctx.fireChannelRead(message);
        if (gate != null) {
            gate.afterRead();
        }
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        if (closing) {
            ReferenceCountUtil.release(message);
            if (!promise.isVoid()) {
                promise.tryFailure(new ClosedChannelException());
            }
            return;
        }
        if (message instanceof ByteBuf bytes) {
            countSent(bytes.readableBytes());
            ownBytes += BYTES_PER_WRITE + (SharedBuffer.backs(bytes) ? 0 : bytes.readableBytes());
        }
        ctx.write(message, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
        ctx.flush();
        countUnsent(ctx);
    }

    /** Only what the socket did not take is counted, so a client that keeps up costs the budget nothing. */
    private void countUnsent(ChannelHandlerContext ctx) {
        long waiting = budgeted ? bytesWaiting() : 0;
        if (waiting == 0) {
            ownBytes = 0;
            return;
        }
        ownBytes = Math.min(ownBytes, channel.unsafe().outboundBuffer().totalPendingWriteBytes());
        unsent.resize(ownBytes);
        if (!awaitsDrain && !closing) {
            awaitsDrain = true;
            ctx.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(drained -> {
                if (drained.isSuccess()) {
                    ctx.executor().execute(() -> drained(ctx));
                }
            });
        }
    }

    private void drained(ChannelHandlerContext ctx) {
        awaitsDrain = false;
        unsent.resize(0);
        countUnsent(ctx);
        tellIfDrained();
    }

    @Override
    public int sendBare(ByteBuf bytes) {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        if (closing
                || waiting == null
                || waiting.totalPendingWriteBytes() > 0
                || !bytes.hasMemoryAddress()
                || !(channel instanceof EpollSocketChannel epoll
                        && epoll.fd() instanceof Socket socket
                        && socket.isOpen())) {
            return 0;
        }
        try {
            int sent = socket.sendAddress(bytes.memoryAddress(), bytes.readerIndex(), bytes.writerIndex());
            countSent(sent);
            return sent;
        } catch (IOException broken) {
            return 0; // The ordinary write that follows fails too, and closes the channel.
        }
    }

    private void countSent(int bytes) {
        bytesWritten += bytes;
        if (counters != null) {
            counters.sent().increment(bytes);
        }
    }

    @Override
    void drop(ChannelHandlerContext ctx) {
        ctx.close();
    }

    @Override
    void closeGently() {
        channel.flush();
        channel.close();
        // TLS has now written its alert, but would hold the close back for as long as the client does not read.
        ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
        if (tls != null) {
            tls.close();
        }
    }

    /**
     * Closing a socket with unread input resets it, which can destroy the close frame or error on its way to the
     * client. So this ends only the output, and discards input until the client closes too or time is up.
     */
    @Override
    public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
        if (!channel.isActive() || !(channel instanceof DuplexChannel socket)) {
            ctx.close(promise);
            return;
        }
        channel.closeFuture().addListener(closed -> promise.trySuccess());
        if (beginClosing()) {
            channel.config().setAutoRead(true);
            ctx.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> socket.shutdownOutput());
        }
    }
}
