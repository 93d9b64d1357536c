package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How one run stands with one limit of its objective.
 *
 * @param measured null if the run lacks the figure
 * @param message what was measured, set against the limit
 */
@API(status = INTERNAL)
public record LimitCheck(
        Limit limit, Outcome outcome, @Nullable Double measured, String message) {
    public enum Outcome {
        MET,
        MISSED,
        /** The generator's own delay may be why it was missed. */
        EXCUSED,
        UNMEASURED
    }

    /** Of all the limits, the one that ranks first. */
    public static List<LimitCheck> all(Objective objective, RunResult run) {
        return objective.allLimits().stream().map(limit -> of(limit, run)).toList();
    }

    /** Those not met among the limits after the first. Each is one of the run's reasons. */
    static List<LimitCheck> furtherMisses(Objective objective, RunResult run) {
        return objective.allLimits().stream()
                .skip(1)
                .map(limit -> of(limit, run))
                .filter(check -> check.outcome != Outcome.MET)
                .toList();
    }

    /** Takes a run that was judged by its audit and by the limit that ranks, and holds it to the other limits too. */
    public static RunResult applied(Objective objective, RunResult run) {
        List<LimitCheck> misses = run.error() == null ? furtherMisses(objective, run) : List.of();
        if (misses.isEmpty()) {
            return run;
        }
        Verdict verdict = run.verdict() != Verdict.PASS
                ? run.verdict()
                : misses.stream().allMatch(miss -> miss.outcome == Outcome.EXCUSED) ? Verdict.INVALID : Verdict.FAIL;
        boolean late = misses.stream().anyMatch(miss -> miss.measured != null && isLatency(miss.limit));
        return run.withVerdict(
                verdict,
                Stream.concat(run.reasons().stream(), misses.stream().map(LimitCheck::message))
                        .toList(),
                late || Boolean.TRUE.equals(run.stressed()));
    }

    public static LimitCheck of(Limit limit, RunResult run) {
        Double measured = isLatency(limit)
                ? ofArrivals(limit.figure(), run.latencyMs() == null ? run.spreadMs() : run.latencyMs())
                : LimitedMetrics.measure(limit.figure(), run);
        if (measured == null) {
            return new LimitCheck(
                    limit,
                    Outcome.UNMEASURED,
                    null,
                    limit.figure() + " was not measured, so its limit of " + limit.amount() + " cannot be checked");
        }
        boolean met = limit.isMetBy(measured);
        String message = limit.figure()
                + (measured.isInfinite()
                        ? " falls among those that never came"
                        : " is " + limit.withUnit(number(measured, limit)))
                + (met ? ", which meets" : limit.atLeast() ? ", under" : ", over") + " the objective of "
                + limit.amount();
        if (limit.excuses(measured, measured - ownDelay(limit, run))) {
            return new LimitCheck(limit, Outcome.EXCUSED, measured, message + ", but the generator itself ran late");
        }
        return new LimitCheck(limit, met ? Outcome.MET : Outcome.MISSED, measured, message);
    }

    /** Whether the generator times its figure, which a doubt then makes an upper bound. */
    public boolean isTiming() {
        return isLatency(limit) || limit.figure().contains(".");
    }

    private static boolean isLatency(Limit limit) {
        return limit.figure().matches("mean|max|p[\\d.]+");
    }

    private static double ownDelay(Limit limit, RunResult run) {
        double connecting = limit.figure().startsWith("connect.")
                ? ConnectDelay.own(run, LimitedMetrics.statistic(limit.figure()))
                : 0;
        return Math.max(connecting, ownDelayUnderLoad(limit, run));
    }

    /** It is known for deliveries, and stands for that of other timings only in a run that is in doubt. */
    private static double ownDelayUnderLoad(Limit limit, RunResult run) {
        boolean applies = isLatency(limit) || (limit.figure().contains(".") && run.isDoubted());
        if (!applies || run.generator() == null) {
            return 0;
        }
        String statistic = isLatency(limit) ? limit.figure() : LimitedMetrics.statistic(limit.figure());
        Double gross = ofArrivals(statistic, run.latencyMs());
        Double net = ofArrivals(statistic, run.generator().netLatencyMs());
        if (gross != null && net != null) {
            return gross - net;
        }
        // A feed without times keeps no net figure. No arrival waited longer than the generator's longest pause.
        Double pause = ofArrivals("max", run.generator().loopLagMs());
        return run.isDoubted() && pause != null ? pause : 0;
    }

    /** What never came is the audit's to judge. */
    static @Nullable Double ofArrivals(String statistic, @Nullable Latency latency) {
        return latency == null
                ? null
                : new Objective(statistic.replace("max", "p100"), 0, 0, 0, 0).measure(latency.decode());
    }

    /** Three digits, or as many more as it takes to tell it from the limit. */
    private static String number(double measured, Limit limit) {
        BigDecimal exact = BigDecimal.valueOf(measured);
        int digits = Math.max(3, exact.precision() - exact.scale());
        while (digits < 17
                && limit.isMetBy(exact.round(new MathContext(digits)).doubleValue()) != limit.isMetBy(measured)) {
            digits++;
        }
        BigDecimal rounded = exact.round(new MathContext(digits)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
