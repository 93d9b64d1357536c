package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Times how late a steady beat of tasks runs on each of the clients' event loops. */
final class LoopLag {
    /** Shares no factor with the usual publishing intervals. */
    private static final long BEAT_NANOS = 10_070_000;

    private final LatencyLog log = new LatencyLog();
    private final RunState state;
    private final Statistics statistics;

    LoopLag(RunState state, Statistics statistics) {
        this.state = state;
        this.statistics = statistics;
    }

    /** Measures until the drain ends. */
    void start(List<EventLoop> loops) {
        loops.forEach(loop -> loop.execute(() -> beat(loop, System.nanoTime())));
    }

    private void beat(EventLoop loop, long dueNanos) {
        long now = System.nanoTime();
        long next = dueNanos;
        for (; now - next >= 0; next += BEAT_NANOS) {
            log.writer(loop).record(now - next);
        }
        statistics.stalls(loop).beat(dueNanos, now, next);
        long due = next;
        if (!state.drained) {
            loop.schedule(() -> beat(loop, due), due - now, TimeUnit.NANOSECONDS);
        }
    }

    Histogram micros() {
        return log.total();
    }
}
