package dev.pushbench.server.connection;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.metrics.Meters;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.quic.QuicChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/** Gives every accepted connection its {@link Link}, and ends the streams before the web server stops. */
@Component
@Order(Connections.ORDER)
public final class Connections implements NettyServerCustomizer, SmartLifecycle {
    /** Customizers that build on a connection's link come after this. */
    @API(status = INTERNAL)
    public static final int ORDER = 0;

    /**
     * Left alone, Linux queues megabytes for a slow client and reports no progress until a third of them has gone, so
     * that a slow client would look stalled. This bounds only unsent bytes, not those in flight.
     */
    private static final long UNSENT_KERNEL_BYTES = 128 * 1024;

    /** Outlasts a link's own deadline, so that the web server does not race it to close a stuck connection. */
    private static final Duration CLOSING_TIME = Link.LINGER.plusMillis(500);

    private final Map<EventLoop, EventLoopMonitor> monitors = new ConcurrentHashMap<>();
    private final Liveness.Limits limits;
    private final Meters meters;
    private final MemoryBudget budget;
    private volatile boolean running;

    Connections(Settings settings, Meters meters, MemoryBudget budget) {
        this.budget = budget;
        this.limits = Liveness.Limits.of(settings);
        this.meters = meters;
    }

    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> attach(channel));
    }

    private void attach(Channel channel) {
        if (channel instanceof EpollSocketChannel socket) {
            socket.config().setTcpNotSentLowAt(UNSENT_KERNEL_BYTES);
        }
        SocketLink link = new SocketLink(channel, meters, budget, monitorOf(channel));
        link.attach();
        RequestGate.install(link);
    }

    @API(status = INTERNAL)
    public QuicLink attachQuic(QuicChannel connection) {
        QuicLink link = new QuicLink(connection, meters, budget, monitorOf(connection));
        link.attach();
        return link;
    }

    private EventLoopMonitor monitorOf(Channel channel) {
        return monitors.computeIfAbsent(
                channel.eventLoop(), loop -> new EventLoopMonitor(loop, limits, meters, budget));
    }

    @Override
    public void start() {
        running = true;
    }

    /** Runs in the first phase of a shutdown: the web server would wait for streams, but never end them. */
    @Override
    public void stop() {
        CompletableFuture.allOf(monitors.values().stream()
                        .map(EventLoopMonitor::shutDown)
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSING_TIME.toNanos(), TimeUnit.NANOSECONDS)
                .join();
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
