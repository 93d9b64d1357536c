package dev.pushbench.server.webtransport;

import dev.pushbench.server.metrics.ByteCounters;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DatagramPacket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what passes one UDP socket. */
final class SocketMeter extends ChannelDuplexHandler {

    private static final Logger log = LoggerFactory.getLogger(SocketMeter.class);

    private final ByteCounters counters;
    private long packetsSent;

    SocketMeter(ByteCounters counters) {
        this.counters = counters;
    }

    long packetsSent() {
        return packetsSent;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        counters.received().increment(((DatagramPacket) message).content().readableBytes());
        ctx.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        packetsSent++;
        counters.sent().increment(((DatagramPacket) message).content().readableBytes());
        ctx.write(message, promise);
    }

    /** An error on a UDP socket is about one packet. */
    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        log.debug("Error on {}", ctx.channel(), cause);
    }
}
