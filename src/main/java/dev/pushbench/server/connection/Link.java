package dev.pushbench.server.connection;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.ScheduledFuture;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.netty.channel.AbortedException;

/**
 * The handler next to the socket, one for each connection. It counts bytes, knows who occupies the connection and why
 * it ended, and closes it in a way that lets the client read the last bytes. Confined to the channel's event loop.
 */
public final class Link extends ChannelDuplexHandler {
    static final Duration LINGER = Duration.ofSeconds(2);

    private static final Logger log = LoggerFactory.getLogger(Link.class);

    private final Channel channel;
    private final Meters meters;
    private final Liveness liveness;
    private @Nullable ByteCounters counters;
    private @Nullable Occupant occupant;
    private @Nullable Runnable drainListener;
    private @Nullable Disconnect reason;
    private boolean webSocket;
    private boolean closing;
    private boolean closedWhileOccupied;
    private long bytesWritten;
    private long uncountedBytesRead;

    Link(Channel channel, Meters meters) {
        this.channel = channel;
        this.meters = meters;
        this.liveness = new Liveness(System.nanoTime());
    }

    public static Link of(Channel channel) {
        return requireNonNull(channel.pipeline().get(Link.class));
    }

    public Channel channel() {
        return channel;
    }

    /** Books the request just read, and all that is sent until the next call, to these counters or to none. */
    public void countAs(@Nullable ByteCounters counters) {
        this.counters = counters;
        countBytesRead();
    }

    /** Books what was read since {@link #countAs}, such as the rest of a body. */
    public void countBytesRead() {
        if (counters != null) {
            counters.received().increment((double) uncountedBytesRead);
        }
        uncountedBytesRead = 0;
    }

    /** From now on all that is read belongs to this one request, and heartbeats must be answered. */
    public void upgraded() {
        webSocket = true;
    }

    public void occupy(Occupant occupant) {
        if (closing || !channel.isActive()) {
            occupant.ended();
        } else {
            this.occupant = occupant;
        }
    }

    /** The occupant is done, and the connection may serve another request. */
    public void vacate() {
        occupant = null;
    }

    /** Sets who is told when an unwritable socket has drained. */
    public void onDrain(@Nullable Runnable listener) {
        drainListener = listener;
    }

    /** Closes the connection once what was written has gone out. The first reason given is the one counted. */
    public void end(Disconnect reason) {
        blame(reason);
        channel.close();
    }

    public void fail(Throwable cause) {
        if (cause instanceof IOException || cause instanceof AbortedException) {
            abort();
        } else {
            log.error("Closing {}", channel, cause);
            end(Disconnect.ERROR);
        }
    }

    /** Returns whether there was an occupant to take leave of. */
    boolean shutDown() {
        if (occupant == null) {
            return false;
        }
        blame(Disconnect.SHUTDOWN);
        occupant.farewell();
        channel.close();
        return true;
    }

    void check(long nowNanos, Liveness.Limits limits) {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        if (closing || waiting == null) {
            return;
        }
        long bytesWaiting = waiting.isEmpty() ? 0 : waiting.totalPendingWriteBytes() - waiting.currentProgress();
        Liveness.Verdict verdict = liveness.check(nowNanos, bytesWritten, bytesWaiting, limits);
        if (verdict == Liveness.Verdict.STALLED) {
            blame(Disconnect.STALLED);
            abort();
        } else if (verdict == Liveness.Verdict.IDLE && occupant != null) {
            occupant.heartbeat();
            liveness.heartbeatSent(nowNanos, bytesWritten, webSocket);
        }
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
            bytesWritten += bytes.readableBytes();
            if (counters != null) {
                counters.sent().increment(bytes.readableBytes());
            }
        }
        ctx.write(message, promise);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        if (drainListener != null && channel.isWritable()) {
            drainListener.run();
        }
        ctx.fireChannelWritabilityChanged();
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
        if (closing) {
            return;
        }
        closing = true;
        ScheduledFuture<?> deadline = ctx.executor().schedule(this::abort, LINGER.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> deadline.cancel(false));
        evict();
        channel.config().setAutoRead(true);
        ctx.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> socket.shutdownOutput());
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        evict();
        if (reason != null || closedWhileOccupied) {
            meters.countDisconnect(reason != null ? reason : Disconnect.CLIENT);
        }
        ctx.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        fail(cause);
    }

    private void blame(Disconnect reason) {
        if (this.reason == null) {
            this.reason = reason;
        }
    }

    private void evict() {
        Occupant leaving = occupant;
        if (leaving != null) {
            occupant = null;
            closedWhileOccupied = true;
            leaving.ended();
        }
    }

    private void abort() {
        ChannelHandlerContext ctx = channel.pipeline().context(this);
        if (ctx != null) {
            ctx.close();
        }
    }
}
