package dev.pushbench.server.connection;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.ScheduledFuture;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.netty.NettyPipeline;
import reactor.netty.channel.AbortedException;

/**
 * The first handler of a connection, or of one HTTP/2 stream. It knows who occupies it and why it ended, and notices
 * when it is idle or stalled. Confined to the channel's event loop.
 */
public abstract sealed class Link extends ChannelDuplexHandler permits SocketLink, StreamLink, QuicLink {
    static final String NAME = "pushbench.link";
    public static final Duration LINGER = Duration.ofSeconds(2);

    private static final Logger log = LoggerFactory.getLogger(Link.class);

    final Channel channel;
    final Meters meters;
    final MemoryBudget budget;
    final EventLoopMonitor monitor;

    /** Those of the waiting bytes that are this connection's alone. */
    final Lease unsent;

    final Liveness liveness = new Liveness(System.nanoTime());

    long bytesWritten;
    boolean webSocket;
    boolean closing;
    boolean budgeted = true;

    @Nullable
    Disconnect reason;

    private @Nullable Occupant occupant;
    private @Nullable Runnable drainListener;
    private boolean closedWhileOccupied;

    Link(Channel channel, Meters meters, MemoryBudget budget, EventLoopMonitor monitor) {
        this.channel = channel;
        this.meters = meters;
        this.budget = budget;
        this.monitor = monitor;
        this.unsent = budget.outbound().lease();
    }

    final void attach() {
        channel.pipeline().addFirst(NAME, this);
        monitor.add(this);
        channel.closeFuture().addListener(closed -> closed());
    }

    void closed() {
        monitor.remove(this);
        unsent.close();
    }

    /** A stream gets its link when it is first asked for, since Reactor Netty has no hook for new streams. */
    public static Link of(Channel channel) {
        Link link = channel.pipeline().get(Link.class);
        return link == null && channel instanceof Http2StreamChannel
                ? ((SocketLink) of(channel.parent())).attachStream(channel)
                : requireNonNull(link);
    }

    public final Channel channel() {
        return channel;
    }

    public final MemoryBudget budget() {
        return budget;
    }

    /** Leaves what waits for this client out of the memory budget. */
    public final void exemptFromBudget() {
        budgeted = false;
    }

    /** Whether a buffer written here is copied whole before it can wait, by TLS or HTTP compression. */
    public final boolean copiesWrites() {
        ChannelPipeline pipeline = channel.pipeline();
        return pipeline.get(SslHandler.class) != null || pipeline.get(NettyPipeline.CompressionHandler) != null;
    }

    /** Whether the client has taken enough to be sent more. If not, the drain listener is told when it has. */
    public boolean isWritable() {
        return channel.isWritable();
    }

    /** Part of a request or message has arrived. If it is {@code unfinished}, the client stalls unless more follows. */
    public final void received(boolean unfinished) {
        liveness.received(unfinished);
    }

    /** Books the request just read, and all that is sent until the next call, to these counters or to none. */
    public abstract void countAs(@Nullable ByteCounters counters);

    /** Books what was read since {@link #countAs}, such as the rest of a body. */
    public abstract void countBytesRead();

    /**
     * Puts as many of the bytes into the socket as it takes at once, past every handler, and returns their number. The
     * buffer is left as it is. The pipeline's queue and bookkeeping would be a tenth of a sweep's work.
     */
    public int sendBare(ByteBuf bytes) {
        return 0;
    }

    /** Those of {@link #bytesWritten} that the client has yet to take. */
    abstract long bytesWaiting();

    /** Lets what was written go out, for {@link #LINGER} at most, and closes. */
    abstract void closeGently();

    /** Closes at once, whatever is waiting. */
    abstract void drop(ChannelHandlerContext ctx);

    /** The reason to count for an end that has come, if there is one. */
    abstract @Nullable Disconnect cause();

    /** From now on all that is read belongs to this one request, and heartbeats must be answered. */
    public final void upgraded() {
        webSocket = true;
    }

    public final void occupy(Occupant occupant) {
        if (closing || !channel.isActive()) {
            occupant.ended();
        } else {
            this.occupant = occupant;
        }
    }

    /** The occupant is done, and the connection may serve another request. */
    public final void vacate() {
        occupant = null;
    }

    /** Sets who is told when an unwritable channel has drained. */
    public final void onDrain(@Nullable Runnable listener) {
        drainListener = listener;
    }

    /** Closes the channel once what was written has gone out. The first reason given is the one counted. */
    public final void end(Disconnect reason) {
        blame(reason);
        closeGently();
    }

    public final void fail(Throwable cause) {
        if (cause instanceof IOException
                || cause instanceof AbortedException
                || cause.getCause() instanceof SSLException) {
            abort();
        } else {
            log.error("Closing {}", channel, cause);
            end(Disconnect.ERROR);
        }
    }

    /** Returns whether there was an occupant to take leave of. */
    final boolean shutDown() {
        if (occupant == null) {
            return false;
        }
        blame(Disconnect.SHUTDOWN);
        occupant.farewell();
        closeGently();
        return true;
    }

    final void check(long nowNanos, StallLimits limits) {
        if (closing || !channel.isOpen()) {
            return;
        }
        long waiting = bytesWaiting();
        Liveness.Verdict verdict = liveness.check(
                nowNanos, bytesWritten, waiting, budgeted && waiting > 0 ? limits.output() : limits.usual());
        if (verdict == Liveness.Verdict.STALLED || liveness.isInputStalled(nowNanos, isReading(), limits.input())) {
            blame(Disconnect.STALLED);
            abort();
        } else if (verdict == Liveness.Verdict.IDLE && occupant != null) {
            occupant.heartbeat();
            liveness.heartbeatSent(nowNanos, bytesWritten, webSocket);
        }
    }

    /** False while the service itself holds the client's input back. */
    boolean isReading() {
        return true;
    }

    final void tellIfDrained() {
        if (drainListener != null && isWritable()) {
            drainListener.run();
        }
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext ctx) {
        tellIfDrained();
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public final void channelInactive(ChannelHandlerContext ctx) {
        evict();
        Disconnect cause = cause();
        if (cause != null || closedWhileOccupied) {
            meters.countDisconnect(cause != null ? cause : Disconnect.CLIENT);
        }
        ctx.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        fail(cause);
    }

    /** Sees the occupant out and sets the deadline. Returns false if that had been done. */
    final boolean beginClosing() {
        if (closing) {
            return false;
        }
        closing = true;
        ScheduledFuture<?> deadline = channel.eventLoop().schedule(this::abort, LINGER.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> deadline.cancel(false));
        evict();
        return true;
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

    final void abort() {
        ChannelHandlerContext ctx = channel.pipeline().context(this);
        if (ctx != null) {
            drop(ctx);
        }
    }
}
