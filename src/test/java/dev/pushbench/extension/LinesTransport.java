package dev.pushbench.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.ClientContext;
import dev.pushbench.lab.client.ClientTransport;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.http.Endpoint;
import dev.pushbench.lab.client.http.SocketDialer;
import dev.pushbench.lab.targetfile.Protocol;
import dev.pushbench.lab.targetfile.TargetSection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The transport of docs/architecture.md: a client writes its route's path to a TCP socket, and reads a message a line. */
public final class LinesTransport implements ClientTransport {
    @Override
    public String name() {
        return "lines";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.TARGET_FILES, Capability.SHAPING);
    }

    @Override
    public List<String> routeKeys() {
        return List.of("url");
    }

    @Override
    public Protocol.Route readRoute(TargetSection section) {
        return section.route();
    }

    @Override
    public Connection subscriber(ClientContext client, Inbox inbox, Duration pollInterval, double phase) {
        return new Subscriber(
                client.connector().sockets(),
                client.route(client.protocol().route(this, Protocol.Route.class))
                        .get(),
                inbox);
    }

    private static final class Subscriber extends SimpleChannelInboundHandler<ByteBuf> implements Connection {
        private final SocketDialer sockets;
        private final Endpoint endpoint;
        private final Inbox inbox;
        private Channel channel;
        private boolean closed;

        Subscriber(SocketDialer sockets, Endpoint endpoint, Inbox inbox) {
            this.sockets = sockets;
            this.endpoint = endpoint;
            this.inbox = inbox;
        }

        @Override
        public CompletableFuture<Void> open() {
            CompletableFuture<Void> opened = new CompletableFuture<>();
            Promise<Channel> connecting = sockets.open(endpoint);
            connecting.addListener(done -> {
                if (!done.isSuccess()) {
                    opened.completeExceptionally(done.cause());
                    return;
                }
                channel = connecting.getNow();
                channel.pipeline().addLast(new LineBasedFrameDecoder(1 << 20), this);
                channel.writeAndFlush(Unpooled.copiedBuffer(endpoint.path + "\n", UTF_8));
                opened.complete(null);
            });
            return opened;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf line) {
            inbox.receive(ByteBufUtil.getBytes(line), 0, line.readableBytes());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (!closed) {
                inbox.broke("the server closed the connection");
            }
        }

        @Override
        public void close() {
            closed = true;
            if (channel != null) {
                channel.close();
            }
        }
    }
}
