package dev.pushbench.server.connection;

import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.metrics.Meters;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Watches over one event loop and its connections with two timers, however many connections there are. */
final class EventLoopMonitor {
    private static final long LAG_PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final EventLoop loop;
    private final Liveness.Limits limits;
    private final Meters meters;
    private final MemoryBudget budget;
    private final Set<Link> links = new HashSet<>();

    EventLoopMonitor(EventLoop loop, Liveness.Limits limits, Meters meters, MemoryBudget budget) {
        this.loop = loop;
        this.budget = budget;
        this.limits = limits;
        this.meters = meters;
        long interval = limits.checkIntervalNanos();
        loop.scheduleWithFixedDelay(this::checkLinks, interval, interval, TimeUnit.NANOSECONDS);
        probeLag();
    }

    void add(Link link) {
        links.add(link);
    }

    void remove(Link link) {
        links.remove(link);
    }

    /** Ends every stream and parked poll, and completes when their connections have closed. Any thread may call. */
    CompletableFuture<Void> shutDown() {
        return CompletableFuture.supplyAsync(this::endOccupiedLinks, loop).thenCompose(CompletableFuture::allOf);
    }

    private CompletableFuture<?>[] endOccupiedLinks() {
        List<CompletableFuture<?>> closings = new ArrayList<>();
        for (Link link : List.copyOf(links)) {
            if (link.shutDown()) {
                CompletableFuture<Boolean> closing = new CompletableFuture<>();
                link.channel().closeFuture().addListener(closed -> closing.complete(true));
                closings.add(closing);
            }
        }
        return closings.toArray(CompletableFuture<?>[]::new);
    }

    private void checkLinks() {
        long now = System.nanoTime();
        StallLimits current = StallLimits.of(limits, budget);
        for (Link link : links.toArray(Link[]::new)) {
            link.check(now, current);
        }
    }

    private void probeLag() {
        long due = System.nanoTime() + LAG_PROBE_NANOS;
        loop.schedule(
                () -> {
                    meters.recordLoopLag(Math.max(0, System.nanoTime() - due));
                    if (StallLimits.of(limits, budget).areShortened()) {
                        checkLinks();
                    }
                    probeLag();
                },
                LAG_PROBE_NANOS,
                TimeUnit.NANOSECONDS);
    }
}
