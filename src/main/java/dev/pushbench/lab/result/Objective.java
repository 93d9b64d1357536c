package dev.pushbench.lab.result;

import dev.pushbench.rtc.Reliability;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * What a run must meet to pass.
 *
 * @param statistic {@code mean}, or a percentile such as {@code p99}
 * @param loss the share of expected deliveries that may be lost, from 0 to 1; the other two likewise
 */
public record Objective(String statistic, double limitMs, double loss, double duplicates, double reordering) {
    public static final String MEAN = "mean";

    /** For audits alone: it allows no fault of any kind. */
    public static final Objective FLAWLESS = new Objective(MEAN, 0, 0, 0, 0);

    /** What a data channel does not promise is a figure, and no fault. */
    public Objective over(Reliability channel) {
        return new Objective(
                statistic,
                limitMs,
                channel == Reliability.UNRELIABLE ? 1 : loss,
                duplicates,
                channel == Reliability.RELIABLE ? reordering : 1);
    }

    /** As it holds for a run with these settings, by their keys. */
    public Objective of(Map<String, String> settings) {
        return over(
                Reliability.valueOf(settings.getOrDefault("channel", "reliable").toUpperCase(Locale.ROOT)));
    }

    /** The objective's statistic in milliseconds, of a histogram of microseconds. */
    public double measure(Histogram micros) {
        return (statistic.equals(MEAN)
                        ? micros.getMean()
                        : (double) micros.getValueAtPercentile(Double.parseDouble(statistic.substring(1))))
                / 1000;
    }

    /** What the audit shows beyond what is allowed; empty if nothing. */
    public List<String> faults(Delivery delivery) {
        return Stream.of(Fault.values())
                .filter(fault -> fault.count(delivery) > allowedShare(fault) * delivery.expected())
                .map(fault -> String.format(Locale.ROOT, "%,d %s", fault.count(delivery), fault.label()))
                .toList();
    }

    private double allowedShare(Fault fault) {
        return switch (fault) {
            case LOST -> loss;
            case DUPLICATED -> duplicates;
            case REORDERED -> reordering;
            case CORRUPTED, MISROUTED -> 0;
        };
    }
}
