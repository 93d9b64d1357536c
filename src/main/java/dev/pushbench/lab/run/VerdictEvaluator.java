package dev.pushbench.lab.run;

import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.Verdict;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Decides a run's verdict, and doubts the generator before it blames the server. */
final class VerdictEvaluator {
    /** The slowest few of many messages meet a collection in every run, so only a real pause is notable there. */
    private static final double NOTABLE_IN_TAIL_MILLIS = 100;

    private static final double BACKLOG_GROWTH_MILLIS = 100;

    private VerdictEvaluator() {}

    /**
     * What a verdict rests on. Histograms are in microseconds.
     *
     * @param troubles anything else that fails the run, such as broken connections
     * @param endedInSilence whether the subscribers stayed connected, and the drain went on well after the last arrival
     * @param netLatency the latency less the generator's own delay
     * @param underLoad the time series of the load phase
     * @param pollWait how much latency swings from polling alone
     * @param clockErrorMs by how much the clocks of two workers may have differed
     */
    record Evidence(
            Delivery delivery,
            List<BadClients> badClients,
            List<String> troubles,
            boolean serverEnded,
            boolean endedInSilence,
            Histogram latency,
            Histogram netLatency,
            List<Sample> underLoad,
            Duration pollWait,
            double clockErrorMs) {}

    record Ruling(Verdict verdict, List<String> reasons, boolean stressed, List<Doubt> doubts) {
        /** The generator dropped clients itself, so nothing that the run shows is known to be the server's doing. */
        Ruling invalid(String reason) {
            return new Ruling(Verdict.INVALID, List.of(reason), stressed, List.of(Doubt.GENERATOR));
        }

        Ruling plus(String reason) {
            return new Ruling(
                    verdict, Stream.concat(reasons.stream(), Stream.of(reason)).toList(), stressed, doubts);
        }
    }

    static Ruling rule(Objective objective, Evidence evidence) {
        List<String> reasons = new ArrayList<>(objective.faults(evidence.delivery));
        List<String> troubles = new ArrayList<>(evidence.troubles);
        evidence.badClients.forEach(bad -> troubles.addAll(bad.faults(objective)));
        reasons.addAll(troubles);
        double measured = objective.measure(evidence.latency);
        double net = objective.measure(evidence.netLatency);
        boolean late = measured > objective.limitMs();
        boolean excused = objective.allLimits().get(0).excuses(measured, net);
        boolean doubted = excused || isLargelyOwn(objective, evidence);
        boolean fellBehind = evidence.delivery.pending() + evidence.delivery.announced() > 0 || !troubles.isEmpty();
        boolean stressed = late || fellBehind || (!doubted && backlogGrew(evidence.underLoad, evidence.pollWait));
        if (late) {
            reasons.add(String.format(
                    Locale.ROOT,
                    "%s is %s, over the objective of %s ms",
                    objective.statistic(),
                    doubted && !excused && net > objective.limitMs()
                            ? String.format(Locale.ROOT, "between %,.1f and %,.1f ms", net, measured)
                            : String.format(Locale.ROOT, "%,.1f ms", measured),
                    BigDecimal.valueOf(objective.limitMs()).stripTrailingZeros().toPlainString()));
        }
        if (excused) {
            reasons.add(String.format(
                    Locale.ROOT,
                    "the generator itself ran %,.1f ms late; give it more cores or fewer clients",
                    measured - net));
        }
        double clockError = evidence.clockErrorMs;
        boolean clocksDecide = clockError > 0 && Math.abs(measured - objective.limitMs()) <= clockError;
        if (late && clocksDecide) {
            reasons.add(String.format(Locale.ROOT, "the workers' clocks may differ by %,.1f ms", clockError));
        }
        Verdict verdict = reasons.isEmpty()
                ? Verdict.PASS
                : (excused || (late && clocksDecide && troubles.isEmpty())) && !hasServerFault(objective, evidence)
                        ? Verdict.INVALID
                        : Verdict.FAIL;
        List<Doubt> doubts = new ArrayList<>(doubted ? List.of(Doubt.GENERATOR) : List.of());
        if (clocksDecide
                || (clockError > 0
                        && clockError >= Limit.LARGE_SHARE * evidence.latency.getValueAtPercentile(50) / 1e3)) {
            doubts.add(Doubt.CLOCK);
        }
        return new Ruling(verdict, reasons, stressed, List.copyOf(doubts));
    }

    /** For a run whose groups have each been held to an objective of their own. Their reasons name them. */
    static Ruling rule(Objective objective, Evidence evidence, List<Ruling> groups) {
        Evidence rest = new Evidence(
                Delivery.NONE,
                evidence.badClients,
                evidence.troubles,
                evidence.serverEnded,
                evidence.endedInSilence,
                evidence.latency,
                evidence.netLatency,
                evidence.underLoad,
                evidence.pollWait,
                evidence.clockErrorMs);
        Ruling whole = rule(objective.withLatency(objective.statistic(), Double.MAX_VALUE), rest);
        List<Ruling> all = Stream.concat(groups.stream(), Stream.of(whole)).toList();
        Verdict worst = Verdict.worst(groups.stream().map(Ruling::verdict));
        boolean invalid = worst == Verdict.INVALID && !hasServerFault(objective, rest);
        List<String> reasons =
                all.stream().flatMap(ruling -> ruling.reasons.stream()).toList();
        return new Ruling(
                reasons.isEmpty() ? Verdict.PASS : invalid ? Verdict.INVALID : Verdict.FAIL,
                reasons,
                all.stream().anyMatch(Ruling::stressed),
                all.stream()
                        .flatMap(ruling -> ruling.doubts.stream())
                        .filter(doubt -> invalid || doubt == Doubt.CLOCK || whole.doubts.contains(doubt))
                        .distinct()
                        .toList());
    }

    /** Whether the generator's delay is a large part of any latency that the run reports. */
    private static boolean isLargelyOwn(Objective objective, Evidence evidence) {
        return Stream.of(Objective.MEAN, "p50", "p90", "p99", "p99.9", "p100", objective.statistic())
                .anyMatch(statistic -> {
                    Objective measure = new Objective(statistic, 0, 0, 0, 0);
                    double measured = measure.measure(evidence.latency);
                    boolean tail = statistic.matches("p99\\.9|p100") && !statistic.equals(objective.statistic());
                    return measured - measure.measure(evidence.netLatency)
                            >= Math.max(
                                    Limit.LARGE_SHARE * measured,
                                    tail ? NOTABLE_IN_TAIL_MILLIS : NetLatency.NOTABLE_NANOS / 1e6);
                });
    }

    /** A slow generator explains delay and overflow, but not these. */
    private static boolean hasServerFault(Objective objective, Evidence evidence) {
        return evidence.serverEnded
                || !objective
                        .faults(evidence.delivery.beyondGenerator(evidence.endedInSilence))
                        .isEmpty()
                || evidence.badClients.stream()
                        .anyMatch(bad -> !objective
                                .faults(bad.delivery().beyondGenerator(false))
                                .isEmpty());
    }

    /** Whether the median latency of the load's last third is well above that of its first. */
    private static boolean backlogGrew(List<Sample> underLoad, Duration pollWait) {
        List<Double> medians =
                underLoad.stream().map(Sample::p50Ms).filter(Objects::nonNull).toList();
        int third = medians.size() / 3;
        return third >= 2
                && middle(medians.subList(medians.size() - third, medians.size()))
                        > 2 * middle(medians.subList(0, third)) + BACKLOG_GROWTH_MILLIS + pollWait.toMillis();
    }

    private static double middle(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
