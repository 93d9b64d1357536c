package dev.pushbench.lab.client.network;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import java.net.SocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Delays and paces one connection's bytes, next to the socket and below TLS. It holds about a window of them each way.
 * Beyond that it stops reading, so that the server feels it, or turns unwritable, so that the sender does.
 */
final class Shaper extends ChannelDuplexHandler {
    /** Which of Netty's user-defined writability flags is ours. */
    private static final int WRITABILITY_FLAG = 1;

    private final Pacer down;
    private final Pacer up;

    private @Nullable Directions directions;
    private boolean inputEnded;

    private record Directions(ChannelHandlerContext context, DelayLine in, DelayLine out) {}

    Shaper(Pacer down, Pacer up) {
        this.down = down;
        this.up = up;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Channel channel = context.channel();
        // The server's close must wait its turn behind the bytes that it sent first.
        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        directions = new Directions(
                context,
                new DelayLine(channel, down, (bytes, unused) -> context.fireChannelRead(bytes), this::afterReads),
                new DelayLine(channel, up, context::write, this::afterWrites));
    }

    private Directions directions() {
        return requireNonNull(directions);
    }

    /** TCP's handshake takes a round trip before the client can send. */
    @Override
    public void connect(
            ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        context.executor()
                .schedule(
                        () -> context.connect(remote, local, promise),
                        up.nextDelayNanos() + down.nextDelayNanos(),
                        TimeUnit.NANOSECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        directions().in.add((ByteBuf) message, context.voidPromise());
        pushBack();
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        directions().in.move();
    }

    /** Decoders ask for more when they have half a message, whatever the channel's setting. */
    @Override
    public void read(ChannelHandlerContext context) {
        if (context.channel().config().isAutoRead() && !inputEnded) {
            context.read();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            directions().in.add(Unpooled.EMPTY_BUFFER, context.voidPromise());
            directions().in.move();
        } else if (!(event instanceof ChannelInputShutdownReadComplete)) {
            context.fireUserEventTriggered(event);
        }
    }

    private void afterReads() {
        directions().context.fireChannelReadComplete();
        if (inputEnded && directions().in.isEmpty()) {
            directions().context.close();
        } else {
            pushBack();
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (context.channel().isActive()) {
            directions().out.add((ByteBuf) message, promise);
            pushBack();
        } else {
            context.write(message, promise);
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        directions().out.move();
    }

    private void afterWrites() {
        directions().context.flush();
        pushBack();
    }

    void paceChanged() {
        directions().in.wake();
        directions().out.wake();
        pushBack();
    }

    private void pushBack() {
        Channel channel = directions().context.channel();
        ChannelOutboundBuffer outbound = channel.unsafe().outboundBuffer();
        if (outbound != null && channel.isActive()) {
            channel.config().setAutoRead(directions().in.hasRoom());
            outbound.setUserDefinedWritability(
                    WRITABILITY_FLAG, directions().out.hasRoom());
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        directions().in.discard();
        directions().out.discard();
    }
}
