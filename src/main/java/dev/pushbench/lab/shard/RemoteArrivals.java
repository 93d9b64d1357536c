package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.LatencyLog;
import io.netty.channel.EventLoop;
import java.util.concurrent.atomic.LongAccumulator;
import org.apiguardian.api.API;

/**
 * The arrivals of messages that another shard sent, whose latency rests on two clocks.
 *
 * @param mostEarlyMicros the most by which one came before it was due, which only a wrong clock explains
 */
@API(status = INTERNAL)
public record RemoteArrivals(Times latency, long mostEarlyMicros) {
    RemoteArrivals plus(RemoteArrivals other) {
        return new RemoteArrivals(latency.plus(other.latency), Math.max(mostEarlyMicros, other.mostEarlyMicros));
    }

    static final class Log {
        private final LatencyLog latency = new LatencyLog();
        private final LongAccumulator mostEarlyNanos = new LongAccumulator(Math::max, 0);

        void record(EventLoop loop, long nanos) {
            latency.writer(loop).record(nanos);
            if (nanos < 0) {
                mostEarlyNanos.accumulate(-nanos);
            }
        }

        RemoteArrivals total() {
            return new RemoteArrivals(Times.of(latency.total(), 0), (mostEarlyNanos.get() + 999) / 1000);
        }
    }
}
