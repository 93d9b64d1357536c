package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Collects times into a histogram of microseconds. Each writing thread has its own writer, so none contend. */
public final class LatencyLog {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final int WAITING = 256;

    private final Map<Object, Writer> writers = new ConcurrentHashMap<>();
    private final Histogram total = new Histogram(SIGNIFICANT_DIGITS);
    private final Histogram recent = new Histogram(SIGNIFICANT_DIGITS);

    /** For one thread only. */
    public static final class Writer {
        /** Times wait here, so that the writer takes no lock and makes no atomic update for each. */
        private final long[] waiting = new long[WAITING];

        private final AtomicLong written = new AtomicLong();
        private final Histogram gathered = new Histogram(SIGNIFICANT_DIGITS);
        private long taken;

        public void record(long nanos) {
            long count = written.getPlain();
            waiting[(int) count & (WAITING - 1)] = nanos;
            written.setRelease(++count);
            if ((count & (WAITING - 1)) == 0) {
                gather();
            }
        }

        @API(status = INTERNAL)
        public synchronized void recordAll(long[] nanos) {
            for (long each : nanos) {
                gathered.recordValue(micros(each));
            }
        }

        private static long micros(long nanos) {
            return Math.max(0, nanos + 500) / 1000;
        }

        private synchronized void gather() {
            for (long end = written.getAcquire(); taken < end; taken++) {
                gathered.recordValue(micros(waiting[(int) taken & (WAITING - 1)]));
            }
        }

        private synchronized void moveTo(Histogram one, Histogram other) {
            gather();
            if (gathered.getTotalCount() > 0) {
                one.add(gathered);
                other.add(gathered);
                gathered.reset();
            }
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
        writers.values().forEach(writer -> writer.moveTo(total, recent));
    }
}
