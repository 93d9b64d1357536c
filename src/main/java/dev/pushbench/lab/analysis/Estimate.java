package dev.pushbench.lab.analysis;

import java.util.Collection;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * One figure over the repeats of a run.
 *
 * @param value the best single number: the mean, or what the merged histograms say. Infinite for a percentile that
 *     falls among lost messages.
 * @param mean of the repeats' own figures
 * @param deviation their sample standard deviation; absent for one repeat, or if one of them is infinite
 * @param atMost whether it rests on runs in doubt, and is only an upper bound; it is then ranked against nothing
 */
public record Estimate(
        double value, int repeats, double mean, @Nullable Double deviation, boolean atMost) {
    /** A figure that is not in doubt. */
    public Estimate(double value, int repeats, double mean, @Nullable Double deviation) {
        this(value, repeats, mean, deviation, false);
    }

    /** Null if there are no values. */
    public static @Nullable Estimate of(Collection<Double> values) {
        if (values.isEmpty()) {
            return null;
        }
        if (values.contains(Double.POSITIVE_INFINITY)) {
            return new Estimate(Double.POSITIVE_INFINITY, values.size(), Double.POSITIVE_INFINITY, null);
        }
        SummaryStatistics all = new SummaryStatistics();
        values.forEach(all::addValue);
        return new Estimate(
                all.getMean(), values.size(), all.getMean(), values.size() > 1 ? all.getStandardDeviation() : null);
    }

    Estimate withValue(double pooled) {
        return new Estimate(pooled, repeats, mean, deviation, atMost);
    }

    Estimate asUpperBound() {
        return Double.isInfinite(value) ? this : new Estimate(value, repeats, mean, deviation, true);
    }

    /** Whether the repeats say how far it can be trusted. */
    boolean isRepeated() {
        return deviation != null || (repeats > 1 && Double.isInfinite(value));
    }

    /** Student's 95% interval for the mean, cut off at zero and widened to hold {@link #value}. */
    public @Nullable Interval interval() {
        if (deviation == null) {
            return null;
        }
        double margin = critical(repeats - 1) * deviation / Math.sqrt(repeats);
        return new Interval(Math.min(value, Math.max(0, mean - margin)), Math.max(value, mean + margin));
    }

    /** Whether this one's interval lies wholly under the other's, or the other's repeats fell among lost messages. */
    boolean clearlyBelow(Estimate other) {
        Interval mine = interval();
        Interval theirs = other.interval();
        if (mine == null || atMost || other.atMost || !other.isRepeated()) {
            return false;
        }
        return theirs == null || mine.high() < theirs.low();
    }

    /** Welch's 95% interval for this mean less the other; null unless both have a deviation. */
    @Nullable
    Interval minus(Estimate other) {
        if (deviation == null || other.deviation == null) {
            return null;
        }
        double mine = deviation * deviation / repeats;
        double theirs = other.deviation * other.deviation / other.repeats;
        double variance = mine + theirs;
        double difference = mean - other.mean;
        if (variance == 0) {
            return new Interval(difference, difference);
        }
        double freedom = variance * variance / (mine * mine / (repeats - 1) + theirs * theirs / (other.repeats - 1));
        double margin = critical(freedom) * Math.sqrt(variance);
        return new Interval(difference - margin, difference + margin);
    }

    private static double critical(double degreesOfFreedom) {
        // No random generator: nothing is sampled, and seeding one costs more than the quantile.
        return new TDistribution(null, degreesOfFreedom).inverseCumulativeProbability(0.975);
    }

    public record Interval(double low, double high) {}
}
