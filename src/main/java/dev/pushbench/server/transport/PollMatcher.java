package dev.pushbench.server.transport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.connection.RequestGate;
import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Start;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Stands below the HTTP codec, and serves a poll that repeats the connection's last one with another cursor. The same
 * bytes would be parsed and checked to the same result, so neither is done again.
 *
 * <p>That holds only between requests. So it stays only while each read is one whole poll that comes after the last
 * reply, and leaves the pipeline at the first that is not.
 */
final class PollMatcher extends ChannelInboundHandlerAdapter {
    static final String NAME = "pushbench.poll-matcher";

    /** A client's first poll has no cursor, and its second sets the pattern. More misses than this are not worth it. */
    private static final int MOST_MISSES_IN_A_ROW = 4;

    private final Shortcuts routes;
    private final RequestGate gate;
    private final ChannelHandlerContext codec;
    private @Nullable PollPattern pattern;

    /** Null until the request of the pattern has been answered with 200. */
    private @Nullable RepeatedPoll repeated;

    private int misses;

    PollMatcher(Shortcuts routes, RequestGate gate, ChannelHandlerContext codec) {
        this.routes = routes;
        this.gate = gate;
        this.codec = codec;
    }

    /** The request that was last passed to the codec has been answered. */
    void answered(PlainRequest call) {
        repeated = new RepeatedPoll(call, gate, codec);
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        PollPattern next = null;
        if (message instanceof ByteBuf bytes && bytes.readableBytes() <= PollPattern.LONGEST_REQUEST && gate.isIdle()) {
            byte[] request = ByteBufUtil.getBytes(bytes);
            RepeatedPoll poll = repeated;
            Cursor cursor = poll == null ? null : requireNonNull(pattern).cursorOf(request);
            if (poll != null && cursor != null) {
                bytes.release();
                misses = 0;
                gate.answerBelowCodec();
                routes.serve(poll, new Start.After(cursor));
                return;
            }
            next = ++misses > MOST_MISSES_IN_A_ROW ? null : PollPattern.of(request);
        }
        pattern = next;
        repeated = null;
        if (next == null) {
            ctx.pipeline().remove(this);
        }
        ctx.fireChannelRead(message);
    }
}
