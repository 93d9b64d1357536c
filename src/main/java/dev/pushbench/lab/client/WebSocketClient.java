package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A WebSocket that receives, sends, or both. It offers no compression. */
final class WebSocketClient extends SimpleChannelInboundHandler<Object> implements Sender {
    private static final long CLOSE_WAIT_MILLIS = 1000;

    private final Dialer dialer;
    private final WebSocketClientHandshaker handshaker;
    private final @Nullable Inbox inbox;
    private final @Nullable Receipts receipts;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private @Nullable Channel channel;
    private String endCause = "the server closed the connection";
    private boolean leaving;

    WebSocketClient(Dialer dialer, String path, @Nullable Inbox inbox, @Nullable Receipts receipts) {
        this.dialer = dialer;
        this.inbox = inbox;
        this.receipts = receipts;
        HttpHeaders headers = new DefaultHttpHeaders();
        dialer.site().headers().forEach(headers::set);
        URI url = URI.create(dialer.site().url() + path);
        handshaker = WebSocketClientHandshakerFactory.newHandshaker(
                url, WebSocketVersion.V13, null, false, headers, Dialer.LARGEST_INPUT, true, false, -1, false, false);
    }

    @Override
    public CompletableFuture<Void> open() {
        ChannelFuture connecting = dialer.connect(
                new HttpObjectAggregator(1 << 20), new WebSocketFrameAggregator(Dialer.LARGEST_INPUT), this);
        channel = connecting.channel();
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                handshaker.handshake(connecting.channel());
            } else {
                opened.completeExceptionally(connected.cause());
            }
        });
        return opened;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof TextWebSocketFrame || message instanceof BinaryWebSocketFrame) {
            if (inbox != null) {
                ByteBuf content = ((WebSocketFrame) message).content();
                Envelopes.deliver(Dialer.bytesOf(content), 0, content.readableBytes(), inbox);
            }
        } else if (message instanceof PingWebSocketFrame ping) {
            context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
        } else if (message instanceof CloseWebSocketFrame close) {
            endCause = "the server closed the WebSocket with code " + close.statusCode();
            context.close();
        } else if (message instanceof FullHttpResponse response) {
            if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                throw new LabException(Dialer.refusal(response.status(), response.content()));
            }
            handshaker.finishHandshake(context.channel(), response);
            opened.complete(null);
        }
    }

    @Override
    public boolean isReady() {
        return !leaving
                && handshaker.isHandshakeComplete()
                && channel != null
                && channel.isActive()
                && channel.isWritable();
    }

    @Override
    public void send(byte[] payload, int ticket) {
        Channel open = requireNonNull(channel);
        open.write(new TextWebSocketFrame(Unpooled.wrappedBuffer(payload))).addListener(written -> {
            if (written.isSuccess() && receipts != null) {
                receipts.carried(ticket);
            }
        });
    }

    @Override
    public void flush() {
        requireNonNull(channel).flush();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (receipts != null && isReady()) {
            // Writability changes in the middle of a flush, where a second flush would be ignored.
            context.executor().execute(receipts::senderReady);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        endCause = LabException.describe(cause);
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (opened.completeExceptionally(new LabException(endCause)) || leaving) {
            return;
        }
        if (inbox != null) {
            inbox.broke(endCause);
        }
        if (receipts != null) {
            receipts.senderBroke(endCause);
        }
    }

    @Override
    public void close() {
        Channel open = channel;
        if (open == null || leaving) {
            return;
        }
        leaving = true;
        if (open.isActive() && handshaker.isHandshakeComplete()) {
            open.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
            dialer.loop().schedule(() -> open.close(), CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } else {
            open.close();
        }
    }
}
