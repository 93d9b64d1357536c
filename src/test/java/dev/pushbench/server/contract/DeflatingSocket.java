package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketClientCompressionHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;

/** Netty's WebSocket client with its permessage-deflate, which the JDK's lacks. It reports to a {@link JdkWebSocket}. */
final class DeflatingSocket extends SimpleChannelInboundHandler<WebSocketFrame> {
    private static final int LARGEST = 64 << 20;
    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("deflating", true), NioIoHandler.newFactory());

    final Channel channel;

    private final JdkWebSocket owner;
    private final CompletableFuture<Void> upgraded = new CompletableFuture<>();

    DeflatingSocket(Service service, URI uri, JdkWebSocket owner) {
        this.owner = owner;
        WebSocketClientProtocolConfig config = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri(uri)
                .allowExtensions(true)
                .maxFramePayloadLength(LARGEST)
                .handleCloseFrames(false)
                .sendCloseFrame(null)
                .build();
        ChannelInitializer<Channel> pipeline = new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel socket) {
                if (service.wiring.tls()) {
                    SSLEngine engine = Wiring.trust().createSSLEngine();
                    engine.setUseClientMode(true);
                    socket.pipeline().addLast(new SslHandler(engine));
                }
                socket.pipeline()
                        .addLast(new HttpClientCodec(), new HttpObjectAggregator(1 << 16))
                        .addLast(new WebSocketClientCompressionHandler(LARGEST), new Pings())
                        .addLast(new WebSocketClientProtocolHandler(config), DeflatingSocket.this);
            }
        };
        channel = new Bootstrap()
                .group(LOOP)
                .channel(NioSocketChannel.class)
                .handler(pipeline)
                .connect(uri.getHost(), uri.getPort())
                .syncUninterruptibly()
                .channel();
        upgraded.join();
        assertThat(channel.pipeline().names()).anyMatch(name -> name.contains("PerMessageDeflateDecoder"));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        if (frame instanceof CloseWebSocketFrame close) {
            owner.closeCode.complete(close.statusCode());
            context.close();
        } else {
            owner.heard(frame.content().toString(UTF_8), frame.isFinalFragment());
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
            upgraded.complete(null);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        upgraded.completeExceptionally(cause);
        owner.closeCode.completeExceptionally(cause);
    }

    private final class Pings extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof PingWebSocketFrame) {
                owner.pings.incrementAndGet();
            }
            context.fireChannelRead(message);
        }
    }
}
