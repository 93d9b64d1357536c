package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Latency;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A distribution that can be merged with another, even if nothing arrived.
 *
 * @param missing those that never ended
 */
@API(status = INTERNAL)
public record Times(@Nullable Latency arrived, long missing) {
    public static Times of(Histogram micros, long missing) {
        return new Times(Latency.of(micros, 0), missing);
    }

    public Histogram micros() {
        return arrived == null ? new Histogram(3) : arrived.decode();
    }

    /** Null if nothing arrived. */
    public @Nullable Latency latency() {
        return Latency.of(micros(), missing);
    }

    public Times plus(Times other) {
        Histogram both = micros();
        both.add(other.micros());
        return of(both, missing + other.missing);
    }
}
