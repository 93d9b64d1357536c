package dev.pushbench.server.connection;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.wire.SharedBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Error;
import org.jspecify.annotations.Nullable;

/**
 * The link of one HTTP/2 stream. Bytes wait here when the stream's own window is shut, so a stream can stall and be
 * reset while its connection goes on.
 */
final class StreamLink extends Link {
    private static final int FRAME_BYTES = Http2CodecUtil.DEFAULT_MAX_FRAME_SIZE;

    private final SocketLink socket;

    private @Nullable ByteCounters counters;
    private long bytesTaken;

    StreamLink(Channel stream, SocketLink socket) {
        super(stream, socket.meters, socket.budget, socket.monitor);
        this.socket = socket;
    }

    @Override
    public void countAs(@Nullable ByteCounters counters) {
        this.counters = counters;
        socket.countAs(counters);
    }

    @Override
    public void countBytesRead() {
        socket.countAs(counters);
    }

    @Override
    long bytesWaiting() {
        return bytesWritten - bytesTaken;
    }

    @Override
    @Nullable
    Disconnect cause() {
        return reason != null ? reason : socket.reason;
    }

    /** A stream closes by itself once its response is out, and closing it sooner would drop what still waits. */
    @Override
    void closeGently() {
        beginClosing();
    }

    /** Netty itself sends no reset once the last frame is queued, and would keep the queue. */
    @Override
    void drop(ChannelHandlerContext ctx) {
        ctx.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.CANCEL));
        ctx.close();
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        socket.countAs(counters);
        if (!(message instanceof Http2DataFrame data)) {
            ctx.write(message, promise);
            return;
        }
        // Only a whole write is reported as taken, so a slow reader of a large one would look stalled.
        ByteBuf content = data.content();
        while (content.readableBytes() > FRAME_BYTES) {
            writeData(ctx, new DefaultHttp2DataFrame(content.readRetainedSlice(FRAME_BYTES)), ctx.newPromise());
        }
        writeData(ctx, new DefaultHttp2DataFrame(content, data.isEndStream()), promise.unvoid());
    }

    private void writeData(ChannelHandlerContext ctx, Http2DataFrame data, ChannelPromise promise) {
        int bytes = data.content().readableBytes();
        int own = budgeted && !SharedBuffer.backs(data.content()) ? bytes : 0;
        bytesWritten += bytes;
        unsent.resize(unsent.bytes() + own);
        ctx.write(data, promise.addListener(written -> {
            bytesTaken += bytes;
            unsent.resize(unsent.bytes() - own);
        }));
    }
}
