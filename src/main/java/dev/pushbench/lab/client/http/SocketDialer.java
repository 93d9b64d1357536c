package dev.pushbench.lab.client.http;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.network.NetworkLink;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.time.Duration;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Opens one client's sockets.
 *
 * @param counter sits first in each pipeline
 * @param link null for a client that is right next to the server
 * @param patience how long a server may take to let a client in
 * @param source the local address; null leaves it to the system
 */
@API(status = INTERNAL)
public record SocketDialer(
        EventLoop loop,
        ChannelHandler counter,
        @Nullable NetworkLink link,
        HandshakeLog handshakes,
        Duration patience,
        @Nullable InetAddress source) {
    public static final Class<? extends Channel> CHANNEL =
            Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class;

    private static final int CONNECT_TIMEOUT_MILLIS = 30_000;

    private static final RecvByteBufAllocator LARGE_READS =
            new FixedRecvByteBufAllocator(32 << 10).maxMessagesPerRead(16);

    /** Completes when TCP and any TLS stand. */
    public Promise<Channel> open(Endpoint to) {
        Bootstrap bootstrap = new Bootstrap()
                .group(loop)
                .channel(CHANNEL)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                // Closing with a reset leaves no port in TIME_WAIT for the next run to miss.
                .option(ChannelOption.SO_LINGER, 0)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(counter);
                        if (link != null) {
                            link.attach(channel);
                        }
                    }
                });
        if (link == null && to.tls == null) {
            // One read then takes all that a busy server has sent. A delay line or TLS would keep such a buffer.
            bootstrap.option(ChannelOption.RECVBUF_ALLOCATOR, LARGE_READS);
        }
        if (source != null && Epoll.isAvailable()) {
            // Otherwise the port is chosen before the server is known, and can serve no other.
            bootstrap.option(EpollChannelOption.IP_BIND_ADDRESS_NO_PORT, true);
        }
        Promise<Channel> connecting = HappyEyeballs.connect(bootstrap, loop, to, source);
        return to.tls == null
                ? connecting
                : new TlsHandshake(to, handshakes, patience, loop.newPromise()).after(connecting);
    }
}
