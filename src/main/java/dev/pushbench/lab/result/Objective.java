package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.rtc.Reliability;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What a run must meet to pass.
 *
 * @param statistic {@code mean}, or a percentile such as {@code p99}
 * @param loss the share of expected deliveries that may be lost, from 0 to 1; the other two likewise
 * @param limits those beside the statistic's, which ranks; absent if there are none
 */
public record Objective(
        String statistic,
        double limitMs,
        double loss,
        double duplicates,
        double reordering,
        @Nullable List<Limit> limits) {
    public static final String MEAN = "mean";

    /** For audits alone: it allows no fault of any kind. */
    public static final Objective FLAWLESS = new Objective(MEAN, 0, 0, 0, 0);

    public Objective(String statistic, double limitMs, double loss, double duplicates, double reordering) {
        this(statistic, limitMs, loss, duplicates, reordering, null);
    }

    /** The one that ranks, and then the others. */
    @API(status = INTERNAL)
    public List<Limit> allLimits() {
        return Stream.concat(
                        Stream.of(new Limit(statistic.replace("p100", "max"), limitMs, "ms", false)),
                        limits == null ? Stream.empty() : limits.stream())
                .toList();
    }

    /** One for each limit, where all of them are on latency. */
    public List<Objective> eachLatency() {
        return allLimits().stream()
                .map(limit -> withLatency(limit.figure().replace("max", "p100"), limit.value()))
                .toList();
    }

    /** The same allowances, with this as the only limit. */
    public Objective withLatency(String statistic, double limitMs) {
        return new Objective(statistic, limitMs, loss, duplicates, reordering);
    }

    /** What a transport does not promise is a figure, and no fault. */
    public Objective over(Reliability channel) {
        return new Objective(
                statistic,
                limitMs,
                channel == Reliability.UNRELIABLE ? 1 : loss,
                duplicates,
                channel == Reliability.RELIABLE ? reordering : 1,
                limits);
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
                .flatMap(fault -> excess(fault, delivery).stream())
                .toList();
    }

    /** As {@link #faults}, for one kind. */
    @API(status = INTERNAL)
    public Optional<String> excess(Fault fault, Delivery delivery) {
        return fault.count(delivery) > allowedShare(fault) * delivery.expected()
                ? Optional.of(String.format(Locale.ROOT, "%,d %s", fault.count(delivery), fault.label()))
                : Optional.empty();
    }

    @API(status = INTERNAL)
    public double allowedShare(Fault fault) {
        return switch (fault) {
            case LOST -> loss;
            case DUPLICATED -> duplicates;
            case REORDERED -> reordering;
            case CORRUPTED, MISROUTED -> 0;
        };
    }
}
