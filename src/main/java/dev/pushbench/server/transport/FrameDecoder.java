package dev.pushbench.server.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;

/** Netty's decoder, which keeps a frame until it is whole. This one tells its peer how much it keeps. */
final class FrameDecoder extends WebSocket13FrameDecoder {
    private static final int SPARE_BYTES = 2048;

    private final WebSocketPeer peer;

    FrameDecoder(WebSocketDecoderConfig config, WebSocketPeer peer) {
        super(config);
        this.peer = peer;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
        super.channelRead(ctx, message);
        if (ctx.isRemoved()) {
            return;
        }
        ByteBuf kept = internalBuffer();
        int bytes = kept.readableBytes();
        if (!peer.awaitsRestOfFrame(bytes)) {
            replaceKept(ctx, Unpooled.EMPTY_BUFFER);
        } else if (bytes > 0 && kept.capacity() > 2L * bytes + SPARE_BYTES) {
            // The start of the next frame would hold on to the whole buffer of a large one.
            replaceKept(ctx, Unpooled.wrappedBuffer(ByteBufUtil.getBytes(kept)));
        }
    }

    /** A decoder whose buffer has been read to its end lets go of it for the next. */
    private void replaceKept(ChannelHandlerContext ctx, ByteBuf replacement) throws Exception {
        ByteBuf kept = internalBuffer();
        kept.skipBytes(kept.readableBytes());
        super.channelRead(ctx, replacement);
    }
}
