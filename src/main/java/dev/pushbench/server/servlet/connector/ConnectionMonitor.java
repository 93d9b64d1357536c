package dev.pushbench.server.servlet.connector;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Liveness;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.connection.StallLimits;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.servlet.delivery.Senders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * One thread that looks after all connections: heartbeats, stalls, closing and shutdown. Tomcat does not read while a
 * request is asynchronous, and so would miss that its client has left; a second selector sees it.
 */
@Component
final class ConnectionMonitor implements SmartLifecycle, DisposableBean {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration LONGEST_BETWEEN_LOOKS = Duration.ofMillis(250);
    private static final Logger log = LoggerFactory.getLogger(ConnectionMonitor.class);

    /** About what Tomcat's buffers for one request take. */
    private static final long BYTES_PER_BLOCKED_THREAD = 128 * 1024;

    final RequestThreads requestThreads = new RequestThreads();

    private final Set<ServletLink> links = ConcurrentHashMap.newKeySet();
    private final ByteBuffer discarded = ByteBuffer.allocate(64 * 1024);
    private final Selector selector = Selector.open();
    private final Thread thread = new Thread(this::run, "pushbench-watch");
    private final Liveness.Limits limits;
    private final Meters meters;
    private final Senders senders;
    private final MemoryBudget budget;
    private final int mostBlocked;
    private volatile boolean running;
    private volatile boolean destroyed;

    ConnectionMonitor(Settings settings, Meters meters, Senders senders, MemoryBudget budget) throws IOException {
        this.budget = budget;
        this.mostBlocked = (int) Math.min(Senders.MOST_BLOCKED, budget.limitBytes() / BYTES_PER_BLOCKED_THREAD);
        this.limits = Liveness.Limits.of(settings);
        this.meters = meters;
        this.senders = senders;
        thread.setDaemon(true);
        thread.setContextClassLoader(ConnectionMonitor.class.getClassLoader());
        thread.start();
    }

    ServletLink add(SocketChannel socket) {
        ServletLink link = new ServletLink(socket, meters, senders, budget);
        links.add(link);
        meters.connections().incrementAndGet();
        return link;
    }

    /**
     * Closing a socket with unread input resets it, which can destroy the close frame or error on its way to the
     * client. So input is discarded until the client closes too or time is up.
     */
    void close(ServletLink link) {
        link.release();
        if (running) {
            listen(link);
            selector.wakeup();
        } else {
            drop(link);
        }
    }

    private void listen(ServletLink link) {
        try {
            link.socket.register(selector, SelectionKey.OP_READ, link);
        } catch (IOException | CancelledKeyException closed) {
            drop(link);
        }
    }

    private void drop(ServletLink link) {
        link.release();
        if (links.remove(link)) {
            meters.connections().decrementAndGet();
        }
        try {
            link.socket.close();
        } catch (IOException e) {
            log.debug("Failed to close {}", link.socket, e);
        }
    }

    private void run() {
        long interval = Math.min(limits.checkIntervalNanos(), LONGEST_BETWEEN_LOOKS.toNanos());
        long tickMillis = Math.min(TICK.toMillis(), TimeUnit.NANOSECONDS.toMillis(interval));
        long lookedAt = System.nanoTime();
        long resizedAt = lookedAt;
        try (selector) {
            while (!destroyed) {
                selector.select(this::readable, tickMillis);
                long now = System.nanoTime();
                if (now - resizedAt >= TICK.toNanos()) {
                    resizedAt = now;
                    senders.resize();
                }
                if (now - lookedAt >= interval) {
                    lookedAt = now;
                    lookAtAll(now);
                }
            }
        } catch (IOException e) {
            log.error("Connections are no longer watched", e);
        }
    }

    /** Once slow clients hold all the threads that can be spared, those that stand still get less time. */
    private void lookAtAll(long nowNanos) {
        int blocked = (int) links.stream().filter(ServletLink::blocksThread).count();
        requestThreads.resize(Math.min(blocked, mostBlocked));
        StallLimits byBudget = StallLimits.of(limits, budget);
        StallLimits current = blocked > mostBlocked ? byBudget.shortened() : byBudget;
        links.forEach(link -> look(link, nowNanos, current));
    }

    private void look(ServletLink link, long nowNanos, StallLimits current) {
        if (!link.socket.isOpen()) {
            drop(link);
        } else if (link.hasEndedBefore(nowNanos - Link.LINGER.toNanos())) {
            if (link.isReleased()) {
                drop(link);
            } else {
                link.abort();
            }
        } else if (!link.isReleased()) {
            link.check(nowNanos, current);
            if (link.waitsUnread()) {
                listen(link);
            }
        }
    }

    private void readable(SelectionKey key) {
        ServletLink link = (ServletLink) key.attachment();
        try {
            if (link.isReleased()) {
                if (link.socket.read(discarded.clear()) < 0) {
                    drop(link);
                }
                return;
            }
            key.interestOps(0);
            // Tomcat cannot read the bytes away while the same occupant waits.
            Occupant waiting = link.occupant();
            if (waiting != null && isAtEnd(link.socket) && waiting.equals(link.occupant())) {
                link.abort();
            }
        } catch (IOException | CancelledKeyException broken) {
            if (link.isReleased()) {
                drop(link);
            } else {
                link.abort();
            }
        }
    }

    /** Readable, yet with nothing to read. It asks afresh, since the key may tell of a request that has been served. */
    private static boolean isAtEnd(SocketChannel socket) throws IOException {
        try (Selector probe = Selector.open()) {
            socket.register(probe, SelectionKey.OP_READ);
            return probe.selectNow() > 0 && socket.socket().getInputStream().available() == 0;
        }
    }

    @Override
    public void start() {
        running = true;
    }

    /** Runs in the first phase of a shutdown: Tomcat would wait for streams, but never end them. */
    @Override
    public void stop() {
        Map<ServletLink, CompletableFuture<?>> farewells = new HashMap<>();
        for (ServletLink link : links) {
            Occupant occupant = link.occupant();
            if (occupant != null) {
                link.blame(Disconnect.SHUTDOWN);
                farewells.put(link, CompletableFuture.runAsync(occupant::farewell, senders::execute));
            }
        }
        CompletableFuture.allOf(farewells.values().toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, Link.LINGER.toNanos(), TimeUnit.NANOSECONDS)
                .join();
        farewells.forEach((link, farewell) -> {
            if (!farewell.isDone()) {
                link.abort();
            }
        });
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void destroy() {
        destroyed = true;
        links.forEach(this::drop);
    }
}
