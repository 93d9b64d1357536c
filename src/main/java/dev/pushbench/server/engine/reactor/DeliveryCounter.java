package dev.pushbench.server.engine.reactor;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.TransportMeters;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import reactor.netty.NettyPipeline;

/** Counts messages and flushes in the pipeline, because only there can one see when WebFlux really writes them. */
final class DeliveryCounter extends ChannelOutboundHandlerAdapter {
    private final TransportMeters meters;
    private boolean flushed = true;

    private DeliveryCounter(TransportMeters meters) {
        this.meters = meters;
    }

    /** A stream is the last thing its connection carries, so the counter never needs removing. */
    static void install(Subscription subscription) {
        install(subscription.link().channel().pipeline(), subscription.link(), subscription.meters());
    }

    static void install(ChannelPipeline pipeline, ChannelHandler lowest, TransportMeters meters) {
        DeliveryCounter counter = new DeliveryCounter(meters);
        pipeline.addBefore(NettyPipeline.ReactiveBridge, "pushbench.deliveries", counter);
        pipeline.addAfter(pipeline.context(lowest).name(), "pushbench.flushes", counter.new Flushes());
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object written, ChannelPromise promise) {
        if ((written instanceof TextWebSocketFrame frame && isMessageJson(frame.content()))
                || (written instanceof ByteBuf event && isUnnamedEvent(event))) {
            if (flushed) {
                meters.countWrite(1);
            } else {
                meters.countAnotherMessage();
            }
            flushed = false;
        }
        ctx.write(written, promise);
    }

    /** It stands below TLS, which also flushes by itself. WebFlux then has nothing left to flush, and does not. */
    private final class Flushes extends ChannelOutboundHandlerAdapter {
        @Override
        public void flush(ChannelHandlerContext ctx) {
            flushed = true;
            ctx.flush();
        }
    }

    /** A message's first field is "id", and a notice's is "notice". */
    private static boolean isMessageJson(ByteBuf json) {
        return json.getByte(json.readerIndex() + 2) == 'i';
    }

    /** After the id line a message has "data:", and a notice "event:". */
    private static boolean isUnnamedEvent(ByteBuf event) {
        int secondLine = event.bytesBefore((byte) '\n') + 1;
        return secondLine > 0
                && secondLine < event.readableBytes()
                && event.getByte(event.readerIndex() + secondLine) == 'd';
    }
}
