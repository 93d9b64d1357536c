package dev.pushbench.lab.source;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.Payloads;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;

/** An HTTP server that answers chat requests with the tokens of the runs that are under way. Any thread may use it. */
@API(status = INTERNAL)
public final class TokenSource implements AutoCloseable {

    /** Twice the largest prompt, since a gateway may add to it. */
    private static final int LARGEST_REQUEST = 32 << 20;

    private final List<TokenScript> scripts = new CopyOnWriteArrayList<>();
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 4),
            new DefaultThreadFactory("lab-source", true),
            Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    private final String url;

    /** Listens at once. Port 0 stands for a free one. */
    public TokenSource(InetSocketAddress address) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new HttpServerCodec())
                                .addLast(new HttpObjectAggregator(LARGEST_REQUEST))
                                .addLast(new ChatHandler(TokenSource.this::traceOf));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new LabException(
                    "the lab's source cannot listen on " + NetUtil.toSocketAddressString(address) + " ("
                            + LabException.describe(bound.cause()) + "); check source-port and source-address",
                    bound.cause());
        }
        int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        String host = address.getAddress().isAnyLocalAddress()
                ? "127.0.0.1"
                : address.getAddress().getHostAddress();
        this.url = "http://" + NetUtil.toSocketAddressString(host, port);
    }

    /** With no path, since it answers on any. */
    public String url() {
        return url;
    }

    /** Until the script is closed, a request that holds one of these prompts gets so many tokens at that rate. */
    public TokenScript serve(Payloads prompts, int tokens, double perSecond) {
        TokenScript script = new TokenScript(prompts, tokens, perSecond, scripts::remove);
        scripts.add(script);
        return script;
    }

    private Optional<TokenTrace> traceOf(byte[] request) {
        return scripts.stream().flatMap(script -> script.find(request).stream()).findFirst();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
