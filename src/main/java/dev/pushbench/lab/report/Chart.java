package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Unit;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What a figure shows, in the data's own units.
 *
 * @param joined whether a series' points are joined by a line; if not, they are bars, in a group for each tick
 */
@API(status = INTERNAL)
public record Chart(
        String title,
        String subtitle,
        Axis x,
        Axis y,
        boolean joined,
        List<Series> series,
        List<Tick> rules,
        List<Band> bands) {

    /** More bars than this are better read from a table. */
    private static final int MOST_BARS = 64;

    private static final double VISIBLE_RATIO = 1.03;

    /**
     * A scale.
     *
     * @param ticks if there are none, round ones are chosen
     * @param names what a reader who points at a place is told, where that is more than its tick or its number
     */
    public record Axis(String label, boolean logarithmic, List<Tick> ticks, List<Tick> names) {
        public Axis(String label, boolean logarithmic, List<Tick> ticks) {
            this(label, logarithmic, ticks, List.of());
        }

        static Axis linear(String label) {
            return new Axis(label, false, List.of());
        }

        static Axis of(Unit unit) {
            return new Axis(unit.symbol(), unit == Unit.MILLISECONDS, List.of());
        }
    }

    public record Tick(double value, String label) {}

    public record Band(double from, double to, String label) {}

    /** Its style picks the marker, the dashes and the colour. A contender has the same in every chart. */
    public record Series(String label, int style, List<Point> points) {}

    /**
     * One value.
     *
     * @param y infinite among lost messages
     * @param failed whether a run behind it failed
     * @param mark a word or two that stand beside it, such as "at most", or empty
     */
    public record Point(double x, double y, Estimate.@Nullable Interval interval, boolean failed, String mark) {
        public Point(double x, double y, Estimate.@Nullable Interval interval, boolean failed) {
            this(x, y, interval, failed, "");
        }

        static Point at(double x, double y) {
            return new Point(x, y, null, false);
        }
    }

    public Chart {
        series = series.stream().filter(one -> !one.points().isEmpty()).toList();
    }

    /** Bars on a scale from zero. The groups may be empty, if each series has one point. */
    static Chart bars(String title, String subtitle, Axis groups, List<Series> series) {
        return new Chart(title, subtitle, groups, Axis.linear(""), false, series, List.of(), List.of());
    }

    public List<Point> points() {
        return series.stream().flatMap(one -> one.points().stream()).toList();
    }

    /** Whether it is worth its room: a lone dot or bar is not, and neither are values that the eye cannot tell apart. */
    boolean saysSomething() {
        List<Point> points = points();
        var values = points.stream().mapToDouble(Point::y).summaryStatistics();
        return values.getMax() > values.getMin() * VISIBLE_RATIO
                && (joined ? spansPlaces() : points.size() <= MOST_BARS);
    }

    boolean spansPlaces() {
        return points().stream().map(Point::x).distinct().limit(2).count() > 1;
    }

    boolean isEmpty() {
        return series.isEmpty();
    }
}
