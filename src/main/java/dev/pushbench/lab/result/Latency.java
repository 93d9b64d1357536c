package dev.pushbench.lab.result;

import dev.pushbench.lab.LabException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A distribution in milliseconds. What never arrived ranks after everything that did, and a percentile that falls
 * among those is absent. The mean and the maximum are of the arrivals.
 *
 * @param histogram the arrivals in microseconds, as a compressed HdrHistogram in Base64
 */
public record Latency(
        long count,
        long missing,
        @Nullable Double p50,
        @Nullable Double p90,
        @Nullable Double p99,
        @Nullable Double p999,
        double mean,
        double max,
        String histogram) {

    /** Null if nothing arrived. */
    public static @Nullable Latency of(Histogram micros, long missing) {
        if (micros.getTotalCount() == 0) {
            return null;
        }
        ByteBuffer buffer = ByteBuffer.allocate(micros.getNeededByteBufferCapacity());
        byte[] encoded = new byte[micros.encodeIntoCompressedByteBuffer(buffer)];
        buffer.get(0, encoded);
        return new Latency(
                micros.getTotalCount(),
                missing,
                percentile(micros, missing, 50),
                percentile(micros, missing, 90),
                percentile(micros, missing, 99),
                percentile(micros, missing, 99.9),
                Math.round(micros.getMean()) / 1000.0,
                micros.getMaxValue() / 1000.0,
                Base64.getEncoder().encodeToString(encoded));
    }

    /** In milliseconds; null if it falls among the missing. */
    public static @Nullable Double percentile(Histogram micros, long missing, double percentile) {
        long arrived = micros.getTotalCount();
        // The small amount taken off keeps 99% of 100 at rank 99 despite rounding.
        double rank = Math.ceil(percentile / 100 * (arrived + missing) - 1e-6);
        if (arrived == 0 || rank > arrived) {
            return null;
        }
        return micros.getValueAtPercentile(100 * (rank - 0.5) / arrived) / 1000.0;
    }

    /** The arrivals in microseconds. */
    public Histogram decode() {
        try {
            Histogram micros = Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(histogram)), 0);
            micros.setAutoResize(true);
            return micros;
        } catch (DataFormatException | RuntimeException e) {
            throw new LabException("a histogram in the result is damaged", e);
        }
    }
}
