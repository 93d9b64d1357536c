package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.Stalls;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Times how late a steady beat of tasks runs on each of the clients' event loops. */
final class LoopLag {
    /** Shares no factor with the usual publishing intervals. */
    private static final long BEAT_NANOS = 10_070_000;

    private final LatencyLog log = new LatencyLog();
    private final RunState state;
    private final Function<EventLoop, Stalls> stalls;
    private final Set<EventLoop> watched = ConcurrentHashMap.newKeySet();
    private final LongAccumulator longestNanos = new LongAccumulator(Math::max, 0);
    private volatile @Nullable Long loggedFromNanos;

    /** Set while the lab pauses its own process on purpose. */
    volatile boolean excused;

    LoopLag(RunState state, Function<EventLoop, Stalls> stalls) {
        this.state = state;
        this.stalls = stalls;
    }

    /** Notes the loop's stalls from that time until the drain ends, unless it does so already. */
    void watch(EventLoop loop, long fromNanos) {
        if (watched.add(loop)) {
            loop.execute(() -> beat(loop, fromNanos));
        }
    }

    /** The lag is a figure of the load, so only from now on is it logged. */
    void start(List<EventLoop> loops) {
        long now = System.nanoTime();
        loggedFromNanos = now;
        loops.forEach(loop -> watch(loop, now));
    }

    private void beat(EventLoop loop, long dueNanos) {
        long now = System.nanoTime();
        if (!excused) {
            longestNanos.accumulate(now - dueNanos);
        }
        long next = dueNanos;
        Long loggedFrom = loggedFromNanos;
        for (; now - next >= 0; next += BEAT_NANOS) {
            if (loggedFrom != null && next - loggedFrom >= 0) {
                log.writer(loop).record(now - next);
            }
        }
        stalls.apply(loop).beat(dueNanos, now, next);
        long due = next;
        if (!state.drained && !state.ended.isDone()) {
            loop.schedule(() -> beat(loop, due), due - now, TimeUnit.NANOSECONDS);
        }
    }

    /** From the first connection on. */
    Duration longest() {
        return Duration.ofNanos(longestNanos.get());
    }

    Histogram micros() {
        return log.total();
    }
}
