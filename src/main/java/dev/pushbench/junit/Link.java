package dev.pushbench.junit;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Loops;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A TCP relay on 127.0.0.1 that a test can cut: between the clients and the service, or between the service and its broker.
 *
 * <pre>{@code
 * try (Link link = Link.to("127.0.0.1", port)) {
 *     Load.on(Target.at(link.url()).describedBy(file))
 *             .with(Traffic.broadcast().allowingRefusedPublishes())
 *             .midway(() -> link.cutFor(Duration.ofMillis(300)))
 *             .run()
 *             .assertPassed();
 * }
 * }</pre>
 */
public final class Link implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final Supplier<InetSocketAddress> locator;
    private final EventLoopGroup loop;
    private final ChannelGroup clients;
    private final Channel listener;

    // Only the loop uses these two.
    private InetSocketAddress destination;
    private boolean isCut;

    /** The locator is asked again whenever the destination refuses a connection. */
    Link(Supplier<InetSocketAddress> locator) {
        this.locator = locator;
        this.destination = locator.get();
        this.loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("lab-link", true), NioIoHandler.newFactory());
        this.clients = new DefaultChannelGroup(loop.next());
        this.listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel client) {
                        accept(client);
                    }
                })
                .bind(LOOPBACK, 0)
                .syncUninterruptibly()
                .channel();
    }

    /** Starts to pass connections on to that address. */
    public static Link to(String host, int port) {
        InetSocketAddress destination = InetSocketAddress.createUnresolved(host, port);
        return new Link(() -> destination);
    }

    /** Its own port on 127.0.0.1. */
    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** Its own address, for {@link Target#at(URI)}. */
    public URI url() {
        return URI.create("http://" + LOOPBACK + ":" + port());
    }

    /** Closes every connection, and each new one until {@link #restore}. */
    public void cut() {
        loop.submit(() -> {
                    isCut = true;
                    clients.close();
                })
                .syncUninterruptibly();
    }

    /** Passes new connections on again. */
    public void restore() {
        loop.submit(() -> isCut = false).syncUninterruptibly();
    }

    /** Cuts the link, waits, and restores it. */
    public void cutFor(Duration time) throws InterruptedException {
        cut();
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } finally {
            restore();
        }
    }

    private void accept(Channel client) {
        if (isCut) {
            client.close();
        } else {
            clients.add(client);
            dial(client, true);
        }
    }

    private void dial(Channel client, boolean mayHaveMoved) {
        InetSocketAddress tried = destination;
        ChannelFuture dialing = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new Forwarder(client))
                .connect(tried);
        dialing.addListener(done -> {
            Channel server = dialing.channel();
            if (done.isSuccess() && client.isOpen()) {
                client.pipeline().addLast(new Forwarder(server));
                client.config().setAutoRead(true);
            } else if (done.isSuccess()) {
                server.close();
            } else if (mayHaveMoved && client.isOpen() && hasMovedFrom(tried)) {
                dial(client, false);
            } else {
                client.close();
            }
        });
    }

    private boolean hasMovedFrom(InetSocketAddress tried) {
        try {
            if (destination.equals(tried)) {
                destination = locator.get();
            }
        } catch (LabException notBackYet) {
            return false;
        }
        return !destination.equals(tried);
    }

    /** Closes its port and its connections, and ends its thread. */
    @Override
    public void close() {
        loop.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
        Loops.awaitLastThread();
    }

    /** Writes what one side reads to the other, and reads no faster than that can take it. */
    private static final class Forwarder extends ChannelInboundHandlerAdapter {
        private final Channel other;

        Forwarder(Channel other) {
            this.other = other;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            other.writeAndFlush(bytes);
            context.channel().config().setAutoRead(other.isWritable());
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            other.config().setAutoRead(context.channel().isWritable());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            other.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
