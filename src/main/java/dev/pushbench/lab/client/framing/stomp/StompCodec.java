package dev.pushbench.lab.client.framing.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.framing.FrameCodec;
import dev.pushbench.lab.client.framing.FramingContext;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One STOMP session. Its frames are written as a session script, so this only finds them and keeps up the heart-beats. */
final class StompCodec implements FrameCodec {
    private static final ByteBuf CONNECT = Unpooled.wrappedBuffer("CONNECT\n".getBytes(US_ASCII));

    private static final ByteBuf SUBSCRIBE = Unpooled.wrappedBuffer("SUBSCRIBE\nid:0\n".getBytes(US_ASCII));

    private final Supplier<List<byte[]>> furtherSubscriptions;
    private boolean subscribed;
    private final FramingContext context;
    private final StompFrames frames;
    private @Nullable String connect;
    private boolean connected;

    /** The further subscriptions go out with the one that the script makes. */
    StompCodec(FramingContext context, Supplier<List<byte[]>> furtherSubscriptions) {
        this.furtherSubscriptions = furtherSubscriptions;
        this.context = context;
        this.frames = new StompFrames(context.budget(), this::frame);
    }

    @Override
    public void start() {
        context.opened().run();
    }

    @Override
    public ByteBuf encode(ByteBuf message) {
        if (!connected && ByteBufUtil.equals(message, message.readerIndex(), CONNECT, 0, CONNECT.readableBytes())) {
            connect = message.toString(UTF_8);
        }
        if (!subscribed
                && ByteBufUtil.equals(message, message.readerIndex(), SUBSCRIBE, 0, SUBSCRIBE.readableBytes())) {
            subscribed = true;
            furtherSubscriptions.get().forEach(frame -> context.below().send(Unpooled.wrappedBuffer(frame)));
        }
        return message;
    }

    @Override
    public void decode(byte[] bytes, int from, int to) {
        frames.feed(bytes, from, to);
    }

    private void frame(byte[] bytes, int from, int to, int bodyFrom, int bodyTo) {
        if (!connected && connect != null) {
            String text = new String(bytes, from, to - from, UTF_8);
            connected = text.startsWith("CONNECTED");
            if (connected) {
                StompHeartBeats.start(context.below(), connect, text);
            }
        }
        // Of STOMP's commands only MESSAGE has this letter first, and a frame with no head is not STOMP.
        if (bodyFrom == from || bytes[from] == 'M') {
            context.above().message(bytes, from, to, bodyFrom, bodyTo);
        } else {
            context.above().control(bytes, from, to);
        }
    }

    @Override
    public void release() {
        frames.release();
    }
}
