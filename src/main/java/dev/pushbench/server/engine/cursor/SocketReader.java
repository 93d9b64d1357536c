package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.WireFormat;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundInvoker;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;

/** A WebSocket or SSE subscriber, whose batches go to its channel as they are. */
final class SocketReader extends StreamReader {

    private final ChannelOutboundInvoker outlet;

    /** Whether no handler below the outlet changes the bytes. */
    private final boolean bare;

    private final TransportMeters transport;

    SocketReader(
            Sweeper sweeper,
            Subscription subscription,
            WireFormat format,
            ChannelOutboundInvoker outlet,
            Meters meters) {
        super(sweeper, subscription, shapeOf(format, subscription.link(), outlet), meters);
        this.outlet = outlet;
        this.bare = outlet instanceof ChannelHandlerContext
                && link.channel().pipeline().get(SslHandler.class) == null;
        this.transport = subscription.meters();
    }

    /** Bytes that are written to the whole pipeline are compressed for this client alone. */
    private static Batches.Shape shapeOf(WireFormat format, Link link, ChannelOutboundInvoker outlet) {
        return new Batches.Shape(
                format, Integer.MAX_VALUE, false, link.copiesWrites() || outlet instanceof ChannelPipeline);
    }

    @Override
    void write(Batch batch) {
        transport.countWrite(batch.messages());
        ByteBuf bytes = batch.bytes();
        int sent = bare ? link.sendBare(bytes) : 0;
        if (sent < bytes.readableBytes()) {
            outlet.writeAndFlush(bytes.retain().duplicate().skipBytes(sent), outlet.voidPromise());
        }
    }
}
