package dev.pushbench.server.engine.cursor;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.WireFormat;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundInvoker;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;

/** A WebSocket or SSE subscriber. While its socket is unwritable it is skipped, and only falls behind in the log. */
final class StreamReader extends Reader {
    private final Batches.Shape shape;
    private final Channel channel;
    private final ChannelOutboundInvoker outlet;

    /** Whether no handler below the outlet changes the bytes. */
    private final boolean bare;

    private final TransportMeters transport;
    private final Meters meters;
    private final long openedNanos = System.nanoTime();

    StreamReader(
            Sweeper sweeper,
            Subscription subscription,
            WireFormat format,
            ChannelOutboundInvoker outlet,
            Meters meters) {
        super(sweeper, subscription);
        // Bytes that are written to the whole pipeline are compressed for this client alone.
        this.shape = new Batches.Shape(
                format, Integer.MAX_VALUE, false, link.copiesWrites() || outlet instanceof ChannelPipeline);
        this.channel = link.channel();
        this.outlet = outlet;
        this.bare =
                outlet instanceof ChannelHandlerContext && channel.pipeline().get(SslHandler.class) == null;
        this.transport = subscription.meters();
        this.meters = meters;
    }

    void open(Start start, Batches batches) {
        Batch opening = requireNonNull(batches.read(log, start, shape.asOpening(), channel.alloc()));
        send(opening);
        opening.bytes().release();
        link.onDrain(this::catchUp);
        join();
    }

    void close() {
        link.onDrain(null);
        leave();
    }

    @Override
    int serve(BatchCache batches) {
        if (!link.isWritable()) {
            return 0;
        }
        BatchCache.Entry entry = batches.get(log, position, shape, channel);
        if (entry == null) {
            retryLater();
            return 0;
        }
        Batch batch = entry.batch();
        send(batch);
        if (entry.partial()) {
            catchUp();
        }
        return batch.bytes().readableBytes();
    }

    private void send(Batch batch) {
        position = batch.position();
        transport.countWrite(batch.messages());
        meters.countGap(batch.gap());
        if (batch.messages() > 0 && batch.arrivalNanos() - openedNanos >= 0) {
            meters.sampleServiceTime(batch.arrivalNanos());
        }
        ByteBuf bytes = batch.bytes();
        int sent = bare ? link.sendBare(bytes) : 0;
        if (sent < bytes.readableBytes()) {
            outlet.writeAndFlush(bytes.retain().duplicate().skipBytes(sent), outlet.voidPromise());
        }
    }
}
