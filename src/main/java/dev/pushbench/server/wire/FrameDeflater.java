package dev.pushbench.server.wire;

import dev.pushbench.server.budget.Account;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.extensions.WebSocketExtension;
import org.jspecify.annotations.Nullable;

/**
 * Compresses what one WebSocket sends: whole messages, and batches in the format {@link WireFormat#WEBSOCKET}. It
 * stands above the WebSocket encoder.
 */
public final class FrameDeflater extends ChannelOutboundHandlerAdapter {
    private final boolean keepsContext;

    /** It holds about 260 KB of native memory, so a socket that is sent nothing does not get one. */
    private @Nullable MessageDeflater context;

    public FrameDeflater(boolean keepsContext) {
        this.keepsContext = keepsContext;
    }

    /** Whether a message may refer to earlier ones, so that no other client can be sent the same bytes. */
    public boolean keepsContext() {
        return keepsContext;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
        if (message instanceof TextWebSocketFrame || message instanceof BinaryWebSocketFrame) {
            ctx.write(deflateFrame((WebSocketFrame) message), promise);
        } else if (message instanceof ByteBuf batch && batch.isReadable()) {
            try {
                ctx.write(deflateBatch(batch, ctx), promise);
            } finally {
                batch.release();
            }
        } else {
            ctx.write(message, promise);
        }
    }

    private WebSocketFrame deflateFrame(WebSocketFrame frame) {
        byte[] plain = ByteBufUtil.getBytes(frame.content());
        byte[] payload = deflate(plain);
        if (payload == plain) {
            return frame;
        }
        frame.release();
        return frame instanceof TextWebSocketFrame
                ? new TextWebSocketFrame(true, WebSocketExtension.RSV1, Unpooled.wrappedBuffer(payload))
                : new BinaryWebSocketFrame(true, WebSocketExtension.RSV1, Unpooled.wrappedBuffer(payload));
    }

    private ByteBuf deflateBatch(ByteBuf batch, ChannelHandlerContext ctx) {
        ByteBuf out = ctx.alloc().directBuffer(Math.min(batch.readableBytes(), Account.SMALL_BYTES));
        while (batch.isReadable()) {
            int length = batch.skipBytes(1).readByte();
            byte[] plain = new byte
                    [length < 126 ? length : length == 126 ? batch.readUnsignedShort() : (int) batch.readLong()];
            batch.readBytes(plain);
            WireFormat.writeFrame(out, plain, deflate(plain));
        }
        return out;
    }

    /** The same array if it is to go as it is. */
    private byte[] deflate(byte[] plain) {
        if (plain.length == 0) {
            return plain;
        }
        if (!keepsContext) {
            return MessageDeflater.alone(plain);
        }
        if (context == null) {
            context = new MessageDeflater();
        }
        return context.next(plain);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (context != null) {
            context.close();
        }
    }
}
