package dev.pushbench.lab.run;

import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.Verdict;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.HdrHistogram.Histogram;

/** Decides a run's verdict, and doubts the generator before it blames the server. */
final class Judge {
    /** The generator is blamed only if it took at least this much of the objective's limit for itself. */
    private static final double OWN_SHARE_OF_LIMIT = 0.25;

    private static final double BACKLOG_GROWTH_MILLIS = 100;

    private Judge() {}

    /**
     * What a verdict rests on. Histograms are in microseconds.
     *
     * @param troubles anything else that fails the run, such as broken connections
     * @param underLoad the time series of the load phase
     * @param pollWait how much latency swings from polling alone
     */
    record Evidence(
            Delivery delivery,
            List<BadClients> badClients,
            List<String> troubles,
            Histogram latency,
            Histogram lateness,
            Histogram loopLag,
            List<Sample> underLoad,
            Duration pollWait) {}

    record Ruling(Verdict verdict, List<String> reasons, boolean stressed) {}

    static Ruling rule(Objective objective, Evidence evidence) {
        List<String> reasons = new ArrayList<>(objective.faults(evidence.delivery));
        List<String> troubles = new ArrayList<>(evidence.troubles);
        evidence.badClients.forEach(bad -> troubles.addAll(bad.faults(objective)));
        reasons.addAll(troubles);
        double measured = objective.measure(evidence.latency);
        boolean late = measured > objective.limitMs();
        boolean fellBehind = evidence.delivery.pending() + evidence.delivery.announced() > 0 || !troubles.isEmpty();
        boolean stressed = late || fellBehind || backlogGrew(evidence.underLoad, evidence.pollWait);
        if (!late) {
            return new Ruling(reasons.isEmpty() ? Verdict.PASS : Verdict.FAIL, reasons, stressed);
        }
        reasons.add(String.format(
                Locale.ROOT,
                "%s is %,.1f ms, over the objective of %s ms",
                objective.statistic(),
                measured,
                BigDecimal.valueOf(objective.limitMs()).stripTrailingZeros().toPlainString()));
        double own = objective.measure(evidence.lateness) + objective.measure(evidence.loopLag);
        boolean ownFault = own >= OWN_SHARE_OF_LIMIT * objective.limitMs()
                && (measured - own <= objective.limitMs() || own >= measured / 2);
        if (!ownFault) {
            return new Ruling(Verdict.FAIL, reasons, stressed);
        }
        reasons.add(String.format(
                Locale.ROOT, "the generator itself ran %,.1f ms late; give it more cores or fewer clients", own));
        boolean serverFault = (isMishandled(evidence.delivery)
                        && !objective.faults(evidence.delivery).isEmpty())
                || evidence.badClients.stream()
                        .anyMatch(bad -> isMishandled(bad.delivery())
                                && !bad.faults(objective).isEmpty());
        return new Ruling(serverFault ? Verdict.FAIL : Verdict.INVALID, reasons, stressed);
    }

    /** A slow generator explains delay and overflow, but not these. */
    private static boolean isMishandled(Delivery delivery) {
        return delivery.skipped()
                        + delivery.duplicated()
                        + delivery.reordered()
                        + delivery.corrupted()
                        + delivery.misrouted()
                > 0;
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
