package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The merged histograms of some runs, with what never arrived ranked after everything that did. */
public final class Distribution {
    private @Nullable Histogram micros;
    private long missing;

    private Distribution() {}

    static Distribution of(List<RunResult> runs, Function<RunResult, @Nullable Latency> source) {
        Distribution merged = new Distribution();
        runs.stream().map(source).filter(Objects::nonNull).forEach(merged::add);
        return merged;
    }

    static Distribution ofDeliveries(List<RunResult> runs) {
        Distribution merged = of(runs, RunResult::latencyMs);
        for (RunResult run : runs) {
            // A run in which nothing arrived has no histogram, and its losses must still count.
            if (run.latencyMs() == null && run.delivery() != null) {
                merged.missing += run.delivery().lost();
            }
        }
        return merged;
    }

    private void add(Latency latency) {
        missing += latency.missing();
        if (micros == null) {
            micros = latency.decode();
        } else {
            micros.add(latency.decode());
        }
    }

    /** Arrived and missing together. */
    public long count() {
        return missing + (micros == null ? 0 : micros.getTotalCount());
    }

    /** In milliseconds; infinite if it falls among the missing. */
    public double percentile(double percentile) {
        Double value = micros == null ? null : Latency.percentile(micros, missing, percentile);
        return value == null ? Double.POSITIVE_INFINITY : value;
    }

    /** The mean and the maximum are of the arrivals. Null if nothing was expected. */
    @Nullable
    Double statistic(String name) {
        if (micros == null) {
            return missing == 0 ? null : Double.POSITIVE_INFINITY;
        }
        return switch (name) {
            case Objective.MEAN -> micros.getMean() / 1000;
            case "max" -> micros.getMaxValue() / 1000.0;
            default -> percentile(Double.parseDouble(name.substring(1)));
        };
    }
}
