package dev.pushbench.lab.client.websocket;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.InputLimitException;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import org.jspecify.annotations.Nullable;

/** Joins a message's fragments and inflates it. A message that it passes on is valid during the call. */
final class WebSocketMessages extends ChannelInboundHandlerAdapter {
    private static final int COMPRESSED = 0x4;

    private final MessageBuffer message;
    private final @Nullable MessageInflater inflater;
    private boolean text;
    private boolean compressed;
    private boolean failed;

    WebSocketMessages(InputBudget budget, @Nullable MessageInflater inflater) {
        this.message = new MessageBuffer(budget);
        this.inflater = inflater;
    }

    /** Netty's decoder has already checked that fragments come in order. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
        boolean first = read instanceof TextWebSocketFrame || read instanceof BinaryWebSocketFrame;
        if (!(read instanceof WebSocketFrame frame)) {
            context.fireChannelRead(read);
        } else if (!failed
                && frame.rsv() == 0
                && (first ? frame.isFinalFragment() : !(frame instanceof ContinuationWebSocketFrame))) {
            context.fireChannelRead(frame);
        } else {
            try {
                if (!failed) {
                    gather(context, frame, first);
                }
            } catch (LabException | InputLimitException e) {
                failed = true;
                throw e;
            } finally {
                frame.release();
            }
        }
    }

    private void gather(ChannelHandlerContext context, WebSocketFrame frame, boolean first) {
        if (frame.rsv() != 0 && !(first && frame.rsv() == COMPRESSED && inflater != null)) {
            throw new LabException("the server set a reserved bit of a WebSocket frame");
        }
        if (first) {
            text = frame instanceof TextWebSocketFrame;
            compressed = frame.rsv() == COMPRESSED;
        }
        if (compressed) {
            requireNonNull(inflater).inflate(frame.content(), frame.isFinalFragment(), message);
        } else {
            message.append(frame.content());
        }
        if (frame.isFinalFragment()) {
            ByteBuf whole = Unpooled.wrappedBuffer(message.array(), 0, message.length());
            context.fireChannelRead(text ? new TextWebSocketFrame(whole) : new BinaryWebSocketFrame(whole));
            message.clear();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        message.release();
        if (inflater != null) {
            inflater.close();
        }
    }
}
