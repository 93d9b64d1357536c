package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.measure.NetLatency;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * Latencies less the generator's own delay. A subscriber cannot know how late a publisher in another shard was with one
 * message, so that is taken out afterwards, rank by rank: the latest sends are taken to have made the slowest arrivals.
 */
final class NetLog {
    /** As for a publisher in the same shard, less than this is the unrest of timers. */
    private static final long LEAST_LATE_MICROS = 2000;

    private static final int MOST_STEPS = 1000;

    final LatencyLog local = new LatencyLog();

    private final LatencyLog remote = new LatencyLog();
    private final Map<EventLoop, Writer> writers = new ConcurrentHashMap<>();

    /** For one event loop. */
    record Writer(LatencyLog.Writer local, LatencyLog.Writer remote) {
        void record(long nanos, boolean isRemote) {
            (isRemote ? remote : local).record(nanos);
        }

        void recordAll(long[] nanos, boolean areRemote) {
            (areRemote ? remote : local).recordAll(nanos);
        }
    }

    Writer writer(EventLoop loop) {
        return writers.computeIfAbsent(loop, unused -> new Writer(local.writer(loop), remote.writer(loop)));
    }

    /** Both are in microseconds. */
    Histogram total(Histogram othersLateness) {
        Histogram all = local.total();
        all.add(less(remote.total(), othersLateness));
        return all;
    }

    static Histogram less(Histogram latency, Histogram lateness) {
        Histogram net = new Histogram(3);
        long total = latency.getTotalCount();
        long step = Math.max(1, total / MOST_STEPS);
        long rank = 0;
        for (HistogramIterationValue bucket : latency.recordedValues()) {
            long micros = bucket.getValueIteratedTo();
            while (rank < bucket.getTotalCountToThisValue()) {
                long count = Math.min(step, bucket.getTotalCountToThisValue() - rank);
                rank += count;
                long late = lateness.getValueAtPercentile(100.0 * (double) rank / (double) total);
                // As in NetLatency, what is left after a long pause is the wait in the burst that follows it.
                boolean burst = late * 1000 >= NetLatency.NOTABLE_NANOS && 2 * late >= micros;
                net.recordValueWithCount(
                        burst ? 0 : Math.max(0, micros - (late < LEAST_LATE_MICROS ? 0 : late)), count);
            }
        }
        return net;
    }
}
