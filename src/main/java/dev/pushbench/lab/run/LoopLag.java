package dev.pushbench.lab.run;

import dev.pushbench.lab.measure.LatencyLog;
import io.netty.channel.EventLoop;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Times how late a steady beat of tasks runs on each of the clients' event loops. */
final class LoopLag {
    /** Shares no factor with the usual publishing intervals. */
    private static final long BEAT_NANOS = 10_070_000;

    private final LatencyLog log = new LatencyLog();
    private final Stage stage;

    LoopLag(Stage stage) {
        this.stage = stage;
    }

    /** Measures until the drain ends. */
    void start() {
        stage.loops.all().forEach(loop -> loop.execute(() -> beat(loop, System.nanoTime())));
    }

    private void beat(EventLoop loop, long dueNanos) {
        long now = System.nanoTime();
        long next = dueNanos;
        for (; now - next >= 0; next += BEAT_NANOS) {
            log.writer(loop).record(now - next);
        }
        stage.stalls(loop).beat(dueNanos, now, next);
        long due = next;
        if (!stage.drained) {
            loop.schedule(() -> beat(loop, due), due - now, TimeUnit.NANOSECONDS);
        }
    }

    Histogram micros() {
        return log.total();
    }
}
