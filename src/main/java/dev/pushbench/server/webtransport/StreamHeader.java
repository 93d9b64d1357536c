package dev.pushbench.server.webtransport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.quic.QuicStreamType;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Tells WebTransport's streams from those of HTTP/3 by their first bytes. The first kind gets a reader in place of the
 * handlers that follow this one, and the second goes on to them untouched.
 */
final class StreamHeader extends ByteToMessageDecoder {

    private static final int ONE_WAY = 0x54;
    private static final int TWO_WAY = 0x41;

    private final int signal;
    private final LongFunction<ChannelHandler> readerOfSession;

    StreamHeader(QuicStreamType type, LongFunction<ChannelHandler> readerOfSession) {
        this.signal = type == QuicStreamType.BIDIRECTIONAL ? TWO_WAY : ONE_WAY;
        this.readerOfSession = readerOfSession;
    }

    /** What a one-way stream of this session begins with. */
    static byte[] ofOneWay(long sessionId) {
        return VarInts.bytesOf(ONE_WAY, sessionId);
    }

    @Override
    protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
        ByteBuf header = in.duplicate();
        long first = VarInts.read(header);
        if (first == signal) {
            long sessionId = VarInts.read(header);
            if (sessionId != VarInts.UNFINISHED) {
                in.readerIndex(header.readerIndex());
                while (!equals(ctx.pipeline().last())) {
                    ctx.pipeline().removeLast();
                }
                ctx.pipeline().addLast(readerOfSession.apply(sessionId)).remove(this);
            }
        } else if (first != VarInts.UNFINISHED) {
            ctx.pipeline().remove(this);
        }
    }
}
