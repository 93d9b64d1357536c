package dev.pushbench.server.connection;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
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
    private final LoopWatch watch;

    private @Nullable ByteCounters counters;
    private long uncountedBytesRead;
    private boolean hadRequest;
    private boolean hasStreams;

    SocketLink(Channel channel, Meters meters, LoopWatch watch) {
        super(channel, meters);
        this.watch = watch;
    }

    Link attachStream(Channel stream) {
        hasStreams = true;
        Link link = new StreamLink(stream, this);
        stream.pipeline().addFirst(NAME, link);
        watch.add(link);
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
        if (message instanceof ByteBuf bytes) {
            uncountedBytesRead += bytes.readableBytes();
        }
        if (webSocket) {
            liveness.heard();
            countBytesRead();
        }
        if (closing) {
            ReferenceCountUtil.release(message);
        } else {
            ctx.fireChannelRead(message);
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
        }
        ctx.write(message, promise);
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
