package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Collects times into a histogram of microseconds. Each writing thread has its own recorder, so none contend. */
public final class LatencyLog {
    private static final int SIGNIFICANT_DIGITS = 3;

    private final Map<Object, Writer> writers = new ConcurrentHashMap<>();
    private final Histogram total = new Histogram(SIGNIFICANT_DIGITS);
    private final Histogram recent = new Histogram(SIGNIFICANT_DIGITS);

    /** For one thread only. */
    public static final class Writer {
        private final SingleWriterRecorder recorder = new SingleWriterRecorder(SIGNIFICANT_DIGITS);
        private @Nullable Histogram spare;

        public void record(long nanos) {
            recorder.recordValue(Math.max(0, nanos + 500) / 1000);
        }
    }

    /** The middle and the tail of a stretch of time, in milliseconds. */
    public record Stretch(double p50, double p99) {
        /** Null if there are no times. */
        public static @Nullable Stretch of(Histogram micros) {
            return micros.getTotalCount() == 0
                    ? null
                    : new Stretch(micros.getValueAtPercentile(50) / 1000.0, micros.getValueAtPercentile(99) / 1000.0);
        }
    }

    /** The writer of the thread that {@code owner} stands for. */
    public Writer writer(Object owner) {
        return writers.computeIfAbsent(owner, unused -> new Writer());
    }

    /** What was recorded since the last call, or that of {@link #takeRecent}; null if nothing. */
    public @Nullable Stretch nextStretch() {
        return Stretch.of(takeRecent());
    }

    /** What was recorded since the last call. */
    @API(status = INTERNAL)
    public synchronized Histogram takeRecent() {
        collect();
        Histogram taken = recent.copy();
        recent.reset();
        return taken;
    }

    /** A copy of everything so far. */
    public synchronized Histogram total() {
        collect();
        return total.copy();
    }

    private void collect() {
        for (Writer writer : writers.values()) {
            Histogram interval = writer.recorder.getIntervalHistogram(writer.spare);
            writer.spare = interval;
            total.add(interval);
            recent.add(interval);
        }
    }
}
