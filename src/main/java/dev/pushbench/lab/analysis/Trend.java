package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Vitals;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.rank.Median;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/**
 * How a resource developed under a steady load. The first quarter of the load is left out, as the time in which history,
 * pools and caches fill.
 *
 * @param early the median of the first third of the other readings
 * @param late that of their last third
 * @param perHour the slope of a line fitted to them all
 */
public record Trend(Vital vital, double early, double late, double perHour) {
    private static final int FEWEST_READINGS = 6;
    private static final double LEVEL_SHARE = 0.05;

    private static final List<Vital> CAN_LEAK =
            Stream.of(Vital.values()).filter(vital -> vital.noise != null).toList();

    /** Empty unless the run had garbage collected as it went, and has enough readings. */
    public static List<Trend> of(RunResult run) {
        if (!isWanted(run)) {
            return List.of();
        }

        double load = run.seconds("load");
        return CAN_LEAK.stream()
                .flatMap(vital -> of(vital, vital.readings(run), load).stream())
                .toList();
    }

    /** Whether the run asked for trends, and read some resource too seldom to give one. */
    public static boolean lacksReadings(RunResult run) {
        if (!isWanted(run) || run.vitals() == null) {
            return false;
        }
        List<Vital> found = of(run).stream().map(Trend::vital).toList();
        return found.isEmpty() || CAN_LEAK.stream().anyMatch(vital -> !found.contains(vital) && isReported(vital, run));
    }

    /** A load that is shorter than gc-every has no reading of the live heap, even from a server that gives it. */
    private static boolean isReported(Vital vital, RunResult run) {
        return !vital.readings(run).isEmpty() || (vital == Vital.LIVE_HEAP && Metric.HEAP.of(run) != null);
    }

    private static boolean isWanted(RunResult run) {
        return !run.settings().getOrDefault(Setting.GC_EVERY.key(), "0s").equals("0s");
    }

    static Optional<Trend> of(Vital vital, List<Vitals> readings, double loadSeconds) {
        List<Vitals> settled = readings.stream()
                .filter(vitals -> vitals.at() >= loadSeconds / 4 && vitals.at() <= loadSeconds)
                .toList();
        if (settled.size() < FEWEST_READINGS) {
            return Optional.empty();
        }
        double[] values = settled.stream()
                .mapToDouble(vitals -> requireNonNull(vital.of(vitals)))
                .toArray();
        SimpleRegression line = new SimpleRegression();
        IntStream.range(0, values.length)
                .forEach(i -> line.addData(settled.get(i).at() / 3600, values[i]));
        int third = values.length / 3;
        return Optional.of(new Trend(
                vital,
                new Median().evaluate(values, 0, third),
                new Median().evaluate(values, values.length - third, third),
                line.getSlope()));
    }

    public boolean rising() {
        return late - early > Math.max(LEVEL_SHARE * early, requireNonNull(vital.noise));
    }
}
