package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.MessageListener;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The framings of one connection, from the wire up to bare messages. With none it costs a message nothing. */
@API(status = INTERNAL)
public final class FramingStack {
    private final FrameChannel wire;
    private final ClientFramings client;
    private final FrameCodec[] codecs;
    private final MessageListener inbound;
    private final Runnable start;

    /** The framings begin with the one that is next to the wire. */
    FramingStack(List<Framing.Codecs> framings, FramingContext context, ClientFramings client) {
        this.client = client;
        wire = context.below();
        codecs = new FrameCodec[framings.size()];
        FrameListener above = context.above();
        Runnable opened = context.opened();
        for (int level = codecs.length - 1; level >= 0; level--) {
            FrameCodec codec =
                    framings.get(level).newCodec(new FramingContext(context.budget(), new Level(level), above, opened));
            codecs[level] = codec;
            above = new Decoding(codec, context.above());
            opened = codec::start;
        }
        MessageListener lowest = above;
        // A codec must not settle the next connection's publishes with what is left of this one's input.
        inbound = codecs.length == 0
                ? lowest
                : (bytes, from, to) -> {
                    if (!wire.isOver()) {
                        lowest.message(bytes, from, to);
                    }
                };
        start = opened;
    }

    /** The transport is ready. */
    public void start() {
        start.run();
    }

    /** Takes the transport's frames. */
    public MessageListener inbound() {
        return inbound;
    }

    /** The connection above all the framings. */
    public FrameChannel top() {
        return new Level(codecs.length);
    }

    /** What a framing's handshake waits for, as the end of a sentence; empty if none does. */
    public String awaited() {
        return Stream.of(codecs)
                .flatMap(codec -> codec.awaited().stream())
                .findFirst()
                .map(what -> " while the client waited for " + what)
                .orElse("");
    }

    /** Takes over the body of a message, and returns the transport's frame. */
    public ByteBuf publish(ByteBuf body, int ticket) {
        int top = codecs.length - 1;
        return top < 0 ? body : encode(client.publish(codecs[top], body, ticket), top);
    }

    private ByteBuf encode(ByteBuf message, int levels) {
        ByteBuf frame = message;
        for (int level = levels - 1; level >= 0; level--) {
            frame = codecs[level].encode(frame);
        }
        return frame;
    }

    /** The client is about to close the connection in good order. */
    public void leave() {
        for (int level = codecs.length - 1; level >= 0; level--) {
            codecs[level].leave();
        }
    }

    public void release() {
        Stream.of(codecs).forEach(FrameCodec::release);
    }

    /** Gives a codec the bodies that the one below it finds. All else goes straight to the top. */
    private record Decoding(FrameCodec codec, FrameListener top) implements FrameListener {

        @Override
        public void message(byte[] bytes, int from, int to, int bodyFrom, int bodyTo) {
            codec.decode(bytes, bodyFrom, bodyTo);
        }

        @Override
        public void control(byte[] bytes, int from, int to) {
            top.control(bytes, from, to);
        }

        @Override
        public void gap(long missed) {
            top.gap(missed);
        }
    }

    /** The connection above so many framings. */
    private final class Level implements FrameChannel {
        private final int levels;

        Level(int levels) {
            this.levels = levels;
        }

        @Override
        public void send(ByteBuf frame) {
            wire.send(encode(frame, levels));
        }

        @Override
        public void sendBinary(ByteBuf frame) {
            wire.sendBinary(encode(frame, levels));
        }

        @Override
        public void every(Duration interval, Runnable task) {
            wire.every(interval, task);
        }

        @Override
        public boolean wasSilent() {
            return wire.wasSilent();
        }

        @Override
        public boolean isOver() {
            return wire.isOver();
        }

        @Override
        public void fail(String cause) {
            wire.fail(cause);
        }
    }
}
