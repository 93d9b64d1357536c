package dev.pushbench.lab.client.poll;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.DirectSocket;
import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import dev.pushbench.lab.client.session.CursorTracker;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a poll and reads the usual reply in front of Netty's HTTP codec, whose objects would take a third of a busy
 * generator's time. Whatever else comes back, the ordinary client takes over as if it had sent the poll itself.
 */
final class PollShortcut extends ChannelInboundHandlerAdapter implements DirectSocket.Reader {
    private final String path;
    private final String headers;
    private final Set<String> headerNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<CursorTracker> cursors;
    private final Listener listener;
    private @Nullable ChannelHandlerContext context;
    private @Nullable DirectSocket direct;
    private boolean waiting;
    private boolean inStep;
    private boolean handedOn;

    interface Listener {
        /** The reply is valid during the call. */
        void answered(PlainReply reply);

        /** What comes next goes to the codec, and is about the poll that was sent last. */
        void handOver();
    }

    /** The request is the one without its cursors. */
    PollShortcut(FullHttpRequest request, List<CursorTracker> cursors, Listener listener) {
        StringBuilder lines = new StringBuilder(" HTTP/1.1\r\n");
        request.headers().forEach(header -> {
            lines.append(header.getKey()).append(": ").append(header.getValue()).append("\r\n");
            headerNames.add(header.getKey());
        });
        // Thousands of clients then share them, and they stay in the processor's cache.
        this.path = request.uri().intern();
        this.headers = lines.toString().intern();
        this.cursors = cursors;
        this.listener = listener;
    }

    /** That of the channel, which gets one if it has none. */
    static PollShortcut on(Channel channel, Supplier<PollShortcut> fresh) {
        ChannelPipeline pipeline = channel.pipeline();
        PollShortcut shortcut = pipeline.get(PollShortcut.class);
        if (shortcut == null) {
            shortcut = fresh.get();
            pipeline.addBefore(pipeline.context(HttpClientCodec.class).name(), null, shortcut);
        }
        return shortcut;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        direct = DirectSocket.attach(added, this);
    }

    boolean isWaiting() {
        return waiting;
    }

    /** Whether nothing has happened on its channel since the last reply that it read itself. */
    boolean isInStep() {
        return inStep;
    }

    /** Returns false if a cursor is unfit to be written as it stands. */
    boolean send() {
        StringBuilder more = new StringBuilder(0);
        inStep = true;
        String target = path;
        for (CursorTracker cursor : cursors) {
            target = cursor.addTo(target, (name, value) -> {
                inStep &= !headerNames.contains(name) && isPlain(value);
                more.append(name).append(": ").append(value).append("\r\n");
            });
        }
        if (!inStep) {
            return false;
        }
        waiting = true;
        ChannelHandlerContext here = requireNonNull(context);
        byte[] request = ("GET " + target + headers + more + "\r\n").getBytes(ISO_8859_1);
        // The last poll has been answered, so nothing is waiting to go out.
        int written = direct == null ? 0 : direct.write(request);
        if (written < request.length) {
            here.writeAndFlush(
                    here.alloc().ioBuffer(request.length).writeBytes(request, written, request.length - written),
                    here.voidPromise());
        }
        return true;
    }

    private static boolean isPlain(String value) {
        return !value.isEmpty() && value.charAt(0) != ' ' && value.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    @Override
    public void channelRead(ChannelHandlerContext here, Object message) {
        PlainReply reply = waiting && message instanceof ByteBuf in
                ? PlainReply.parse(ThreadLocalBuffer.copyOf(in), in.readableBytes())
                : null;
        if (reply == null) {
            handOver();
            here.fireChannelRead(message);
            return;
        }
        ReferenceCountUtil.release(message);
        waiting = false;
        listener.answered(reply);
    }

    @Override
    public boolean polls() {
        return true;
    }

    @Override
    public boolean readsDirectly() {
        return waiting;
    }

    @Override
    public void read(byte[] bytes, int length) {
        PlainReply reply = PlainReply.parse(bytes, length);
        if (reply != null) {
            waiting = false;
            listener.answered(reply);
            return;
        }
        ChannelHandlerContext here = requireNonNull(context);
        handOver();
        here.fireChannelRead(here.alloc().buffer(length).writeBytes(bytes, 0, length));
        channelReadComplete(here);
    }

    private void handOver() {
        inStep = false;
        handedOn = true;
        if (waiting) {
            waiting = false;
            listener.handOver();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext here) {
        if (handedOn) {
            handedOn = false;
            here.fireChannelReadComplete();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext here) {
        handOver();
        here.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext here, Throwable cause) {
        handOver();
        here.fireExceptionCaught(cause);
    }
}
