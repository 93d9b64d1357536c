package dev.pushbench.server.webtransport;

import dev.pushbench.server.metrics.ByteCounters;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.stereotype.Component;
import reactor.netty.resources.LoopResources;

/** One UDP socket for each event loop, all on one port. Only Linux spreads clients over them, so elsewhere there is one. */
@Component
final class UdpSockets implements SmartLifecycle {

    /** All clients acknowledge a message at about the same time. The kernel grants no more than its own limit. */
    private static final int KERNEL_BUFFER_BYTES = 8 << 20;

    private static final int PACKETS_PER_CALL = 16;
    private static final int CALLS_PER_READ = 64;

    /** Netty visits every connection whenever the socket turns writable again, so that should be rare. */
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(1 << 20, 2 << 20);

    private final List<Channel> sockets = new CopyOnWriteArrayList<>();
    private final ReactorResourceFactory resources;
    private final Meters meters;

    UdpSockets(ReactorResourceFactory resources, Meters meters) {
        this.resources = resources;
        this.meters = meters;
    }

    void open(InetSocketAddress address, QuicCodecs codecs) {
        ByteCounters counters = meters.of(Transport.WEBTRANSPORT).bytes();
        LoopResources loops = resources.getLoopResources();
        EventLoopGroup group = loops.onServer(LoopResources.DEFAULT_NATIVE);
        for (EventExecutor loop : group) {
            DatagramChannel socket = loops.onChannel(DatagramChannel.class, group);
            sockets.add(socket);
            configure(socket);
            ((EventLoop) loop).register(socket).syncUninterruptibly();
            // The codec flushes for each connection. Joined, the packets of a sweep leave in few system calls.
            socket.pipeline()
                    .addLast(new FlushConsolidationHandler(PACKETS_PER_CALL, true), new SocketMeter(counters), codecs);
            socket.bind(address).syncUninterruptibly();
            if (!(socket instanceof EpollDatagramChannel)) {
                break;
            }
        }
    }

    private static void configure(DatagramChannel socket) {
        int packets = 1;
        if (socket instanceof EpollDatagramChannel epoll) {
            epoll.config().setReusePort(true).setMaxDatagramPayloadSize(QuicCodecs.LARGEST_PACKET_RECEIVED);
            packets = PACKETS_PER_CALL;
        }
        socket.config()
                .setReceiveBufferSize(KERNEL_BUFFER_BYTES)
                .setSendBufferSize(KERNEL_BUFFER_BYTES)
                .setWriteBufferWaterMark(WATER_MARK)
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(packets * QuicCodecs.LARGEST_PACKET_RECEIVED)
                        .maxMessagesPerRead(CALLS_PER_READ));
    }

    /** It stops after the sessions have been ended, and before the event loops. */
    @Override
    public int getPhase() {
        return resources.getPhase() + 1;
    }

    /** The sockets are opened later, when the HTTP port is known. */
    @Override
    public void start() {}

    @Override
    public void stop() {
        sockets.forEach(socket -> socket.close().awaitUninterruptibly(1, TimeUnit.SECONDS));
        sockets.clear();
    }

    @Override
    public boolean isRunning() {
        return !sockets.isEmpty();
    }
}
