package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.targetfile.FramingRegistry;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The framings of one connection, from the wire up to bare messages. With none it costs a message nothing. */
@API(status = INTERNAL)
public final class FramingStack {
    private final FrameChannel wire;
    private final FrameCodec[] codecs;
    private final MessageListener inbound;
    private final Runnable start;

    /** The names begin with the framing that is next to the wire. */
    public FramingStack(List<String> names, FramingContext context) {
        wire = context.below();
        codecs = new FrameCodec[names.size()];
        MessageListener above = context.above();
        Runnable opened = context.opened();
        for (int level = codecs.length - 1; level >= 0; level--) {
            FrameCodec codec = named(names.get(level))
                    .newCodec(new FramingContext(context.budget(), new Level(level), above, opened));
            codecs[level] = codec;
            above = codec::decode;
            opened = codec::start;
        }
        inbound = above;
        start = opened;
    }

    private static Framing named(String name) {
        return (Framing) FramingRegistry.named(name);
    }

    /** The path and query that a new connection with these framings asks for. */
    public static String path(List<String> names, String pathAndQuery) {
        String path = pathAndQuery;
        for (String name : names) {
            path = named(name).path(path);
        }
        return path;
    }

    /** Any framing may know what is wrong, also one that the file has left out. */
    public static Optional<String> hint(int status, Protocol.Socket socket) {
        return FramingRegistry.names().stream()
                .flatMap(name -> named(name).hint(status, socket).stream())
                .findFirst();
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

    /** Takes over the message, and returns the transport's frame. */
    public ByteBuf encode(ByteBuf message) {
        return encode(message, codecs.length);
    }

    private ByteBuf encode(ByteBuf message, int levels) {
        ByteBuf frame = message;
        for (int level = levels - 1; level >= 0; level--) {
            frame = codecs[level].encode(frame);
        }
        return frame;
    }

    public void release() {
        Stream.of(codecs).forEach(FrameCodec::release);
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
        public void every(Duration interval, Runnable task) {
            wire.every(interval, task);
        }

        @Override
        public boolean wasSilent() {
            return wire.wasSilent();
        }

        @Override
        public void fail(String cause) {
            wire.fail(cause);
        }
    }
}
