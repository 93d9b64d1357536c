package dev.pushbench.server.transport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.wire.FrameDeflater;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketExtension;
import java.util.function.Supplier;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** The reading side of a WebSocket: control frames, limits and close codes. Subclasses get whole, valid messages. */
abstract class WebSocketPeer extends ChannelInboundHandlerAdapter implements Occupant {

    private final Link link;
    private final MessageRules rules;
    private final Disposable.Swap delivery = Disposables.swap();
    private boolean opened;

    /** What the decoder keeps of an unfinished frame. */
    private final Lease partialFrame;

    private @Nullable Fragments fragments;
    private boolean progressed;

    /** A message whose last frame is still to come. */
    private record Fragments(boolean text, boolean compressed, Upload upload) {}

    private @Nullable MessageInflater inflater;

    WebSocketPeer(Link link, MessageRules rules) {
        this.link = link;
        this.rules = rules;
        this.partialFrame = link.budget().inbound().lease();
    }

    abstract void onText(byte[] utf8);

    abstract void onBinary(byte[] bytes);

    /** The peer is in the pipeline by now, unless the connection has closed. */
    final void open(@Nullable DeflateParameters terms) {
        opened = true;
        link.upgraded();
        link.occupy(this);
        if (hasEnded()) {
            return;
        }
        if (terms != null) {
            inflater = new MessageInflater(rules.maxBytes(), terms.clientKeepsContext());
            ChannelPipeline pipeline = link.channel().pipeline();
            pipeline.addBefore(
                    pipeline.context(this).name(), "pushbench.deflate", new FrameDeflater(terms.keepsContext()));
        }
        link.channel().config().setAutoRead(true);
    }

    /** Comes after {@link #open}, since the engine looks at the pipeline. */
    final void deliver(Supplier<Mono<Void>> deliveries) {
        if (!hasEnded()) {
            delivery.update(deliveries.get().subscribe(null, link::fail));
        }
    }

    /** Called after each read with what the decoder keeps. Returns false if it is to drop that. */
    final boolean awaitsRestOfFrame(int bytes) {
        if (hasEnded()) {
            return false;
        }
        // Pongs between fragments are no progress, or an unfinished message could be kept for ever.
        if (bytes > 0 || progressed || fragments == null) {
            link.received(bytes > 0 || fragments != null);
        }
        progressed = false;
        if (!partialFrame.tryResize(bytes)) {
            closeForRoom(link.budget().inbound().refusal());
        }
        return !hasEnded();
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
        } else if (data && frame.isFinalFragment()) {
            onMessage(frame instanceof TextWebSocketFrame, frame.rsv() != 0, ByteBufUtil.getBytes(frame.content()));
        } else if (data || frame instanceof ContinuationWebSocketFrame) {
            onFragment(frame);
        }
    }

    /** The decoder has checked that fragments come in order. */
    private void onFragment(WebSocketFrame frame) {
        int most = inflater != null ? MessageInflater.largestDeflated(rules.maxBytes()) : rules.maxBytes();
        Fragments begun = fragments;
        if (begun == null) {
            begun = new Fragments(
                    frame instanceof TextWebSocketFrame,
                    frame.rsv() != 0,
                    new Upload(link.budget().inbound(), most));
            fragments = begun;
        }
        Upload upload = begun.upload();
        progressed |= frame.content().isReadable();
        if (frame.content().readableBytes() > most - upload.length()) {
            closeTooLarge();
            return;
        }
        partialFrame.resize(0);
        try {
            upload.append(frame.content().nioBuffer());
        } catch (CapacityException full) {
            closeForRoom(full);
            return;
        }
        if (frame.isFinalFragment()) {
            fragments = null;
            try (upload) {
                onMessage(begun.text(), begun.compressed(), upload.take());
            }
        }
    }

    private void onMessage(boolean text, boolean compressed, byte[] payload) {
        byte[] bytes = payload;
        if (inflater != null && compressed) {
            try {
                bytes = inflater.inflate(bytes);
            } catch (DataFormatException e) {
                close(WebSocketCloseStatus.INVALID_PAYLOAD_DATA, "The message does not inflate", Disconnect.BAD_INPUT);
                return;
            }
        }
        if (bytes.length > rules.maxBytes()) {
            closeTooLarge();
        } else if (!text) {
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
        Account outbound = link.budget().outbound();
        if (!outbound.hasRoomFor(frame.content().readableBytes())
                || (!channel.isWritable() && outbound.isOverdrawn())) {
            frame.release();
            closeForRoom(outbound.refusal());
            return;
        }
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

        } else if (!delivery.isDisposed()) {
            link.fail(cause);
        }
    }

    private void closeForRoom(CapacityException full) {
        close(WebSocketCloseStatus.TRY_AGAIN_LATER, requireNonNull(full.getMessage()), Disconnect.ERROR);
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
        partialFrame.close();
        if (fragments != null) {
            fragments.upload().close();
            fragments = null;
        }
    }
}
