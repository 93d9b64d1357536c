package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.wire.FrameDeflater;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketExtension;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;

/** The reading side of a WebSocket: control frames, limits and close codes. Subclasses get whole, valid messages. */
abstract class WebSocketPeer extends ChannelInboundHandlerAdapter implements Occupant {
    private final Link link;
    private final MessageRules rules;
    private final Disposable.Swap delivery = Disposables.swap();
    private boolean opened;
    private @Nullable MessageInflater inflater;

    WebSocketPeer(Link link, MessageRules rules) {
        this.link = link;
        this.rules = rules;
    }

    abstract void onText(byte[] utf8);

    abstract void onBinary(byte[] bytes);

    /** Comes before {@link #open}, and before the engine looks at the pipeline. */
    final void compress(DeflateTerms terms) {
        inflater = new MessageInflater(rules.maxBytes(), terms.clientKeepsContext());
        if (link.channel().isActive()) {
            link.channel()
                    .pipeline()
                    .addBefore(
                            NettyPipeline.ReactiveBridge, "pushbench.deflate", new FrameDeflater(terms.keepsContext()));
        }
    }

    final void open(Mono<Void> deliveries) {
        opened = true;
        link.upgraded();
        link.occupy(this);
        if (delivery.isDisposed()) {
            return;
        }
        link.channel()
                .pipeline()
                .addBefore(
                        NettyPipeline.ReactiveBridge,
                        "pushbench.fragments",
                        new WebSocketFrameAggregator(
                                inflater != null
                                        ? MessageInflater.largestDeflated(rules.maxBytes())
                                        : rules.maxBytes()))
                .addBefore(NettyPipeline.ReactiveBridge, "pushbench.peer", this);
        link.channel().config().setAutoRead(true);
        delivery.update(deliveries.subscribe(null, link::fail));
    }

    final boolean isOpened() {
        return opened;
    }

    @Override
    public final void channelRead(ChannelHandlerContext ctx, Object message) {
        if (!(message instanceof WebSocketFrame frame)) {
            ctx.fireChannelRead(message);
            return;
        }
        try {
            // Frames that came in the same read as a refused one must not be published after it.
            if (!delivery.isDisposed()) {
                onFrame(frame);
            }
        } finally {
            frame.release();
        }
    }

    private void onFrame(WebSocketFrame frame) {
        boolean data = frame instanceof TextWebSocketFrame || frame instanceof BinaryWebSocketFrame;
        if (frame.rsv() != 0 && !(inflater != null && data && frame.rsv() == WebSocketExtension.RSV1)) {
            close(WebSocketCloseStatus.PROTOCOL_ERROR, "A reserved bit is set", Disconnect.BAD_INPUT);
        } else if (frame instanceof CloseWebSocketFrame) {
            link.channel().writeAndFlush(frame.retain());
            link.end(Disconnect.CLIENT);
        } else if (frame instanceof PingWebSocketFrame) {
            reply(new PongWebSocketFrame(frame.content().retain()));
        } else if (data) {
            onMessage(frame);
        }
    }

    private void onMessage(WebSocketFrame frame) {
        byte[] bytes = ByteBufUtil.getBytes(frame.content());
        if (inflater != null && frame.rsv() != 0) {
            try {
                bytes = inflater.inflate(bytes);
            } catch (DataFormatException e) {
                close(WebSocketCloseStatus.INVALID_PAYLOAD_DATA, "The message does not inflate", Disconnect.BAD_INPUT);
                return;
            }
        }
        if (bytes.length > rules.maxBytes()) {
            closeTooLarge();
        } else if (!(frame instanceof TextWebSocketFrame)) {
            onBinary(bytes);
        } else if (MessageRules.isUtf8(bytes)) {
            onText(bytes);
        } else {
            close(WebSocketCloseStatus.INVALID_PAYLOAD_DATA, MessageRules.NOT_UTF8, Disconnect.BAD_INPUT);
        }
    }

    /** Answers a frame. A client that does not take its answers is not read from until it does. */
    final void reply(WebSocketFrame frame) {
        Channel channel = link.channel();
        channel.writeAndFlush(frame, channel.voidPromise());
        if (!channel.isWritable()) {
            channel.config().setAutoRead(false);
        }
    }

    /** Whether so much that the client sent is still being worked on that no more should be read. */
    boolean isBehind() {
        return false;
    }

    final void resumeReadingIfAble() {
        if (link.channel().isWritable() && !isBehind()) {
            link.channel().config().setAutoRead(true);
        }
    }

    final boolean hasEnded() {
        return delivery.isDisposed();
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext ctx) {
        resumeReadingIfAble();
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (cause instanceof CorruptedWebSocketFrameException violation) {
            // The decoder has already sent its close frame.
            boolean tooLarge = violation.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG);
            link.end(tooLarge ? Disconnect.TOO_LARGE : Disconnect.BAD_INPUT);
        } else if (cause instanceof TooLongFrameException) {
            closeTooLarge();
        } else if (!delivery.isDisposed()) {
            link.fail(cause);
        }
    }

    private void closeTooLarge() {
        close(WebSocketCloseStatus.MESSAGE_TOO_BIG, rules.tooLarge(), Disconnect.TOO_LARGE);
    }

    final void close(WebSocketCloseStatus status, String text, Disconnect reason) {
        link.channel().writeAndFlush(new CloseWebSocketFrame(status, text));
        link.end(reason);
    }

    @Override
    public final void heartbeat() {
        link.channel().writeAndFlush(new PingWebSocketFrame());
    }

    @Override
    public final void farewell() {
        close(WebSocketCloseStatus.ENDPOINT_UNAVAILABLE, Admission.SHUTTING_DOWN, Disconnect.SHUTDOWN);
    }

    @Override
    public void ended() {
        delivery.dispose();
    }
}
