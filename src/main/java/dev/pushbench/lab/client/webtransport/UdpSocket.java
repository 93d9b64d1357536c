package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.client.http.SocketDialer;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.net.Inet4Address;
import java.net.InetSocketAddress;

/** A client's UDP socket. Its packets pass the counter and the link as plain bytes, as those of TCP do. */
final class UdpSocket {
    /** The lab's link lets so many bytes through in one piece. */
    static final int LARGEST_PACKET = 1452;

    /** What a busy generator has not read yet must not be dropped here, and then count as lost. The kernel may allow less. */
    private static final int RECEIVE_BUFFER_BYTES = 4 << 20;

    private static final int PACKETS_PER_READ = 64;

    private UdpSocket() {}

    /** Once it is connected, {@link #finish} is to follow. */
    static ChannelFuture connect(SocketDialer sockets, InetSocketAddress server) {
        SocketProtocolFamily family =
                server.getAddress() instanceof Inet4Address ? SocketProtocolFamily.INET : SocketProtocolFamily.INET6;
        ChannelFactory<DatagramChannel> factory =
                () -> Epoll.isAvailable() ? new EpollDatagramChannel(family) : new NioDatagramChannel(family);
        return new Bootstrap()
                .group(sockets.loop())
                .channelFactory(factory)
                .option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new FixedRecvByteBufAllocator(2048).maxMessagesPerRead(PACKETS_PER_READ))
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new ToBytes(), sockets.counter());
                    }
                })
                .connect(server, sockets.source() == null ? null : new InetSocketAddress(sockets.source(), 0));
    }

    /** The link comes only now, since it would delay the connect by a handshake of TCP. */
    static void finish(SocketDialer sockets, Channel socket, ChannelHandler... above) {
        if (sockets.link() != null) {
            sockets.link().attach(socket);
        }
        socket.pipeline()
                .addLast(new ToPackets(
                        (InetSocketAddress) socket.localAddress(), (InetSocketAddress) socket.remoteAddress()))
                .addLast(above);
    }

    private static final class ToBytes extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object packet) {
            context.fireChannelRead(((DatagramPacket) packet).content());
        }

        /** The codec writes an empty packet to learn when its last one has left. */
        @Override
        public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
            if (((ByteBuf) bytes).isReadable()) {
                context.write(bytes, promise);
            } else {
                ((ByteBuf) bytes).release();
                context.flush();
                promise.trySuccess();
            }
        }
    }

    private static final class ToPackets extends ChannelDuplexHandler {
        private final InetSocketAddress local;
        private final InetSocketAddress server;

        ToPackets(InetSocketAddress local, InetSocketAddress server) {
            this.local = local;
            this.server = server;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            context.fireChannelRead(new DatagramPacket((ByteBuf) bytes, local, server));
        }

        @Override
        public void write(ChannelHandlerContext context, Object packet, ChannelPromise promise) {
            context.write(((DatagramPacket) packet).content(), promise);
        }
    }
}
