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
 * @param joined whether a series' points are joined by a line; if not, each series stands a little aside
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

    /** An axis with no ticks has round ones chosen for it. */
    public record Axis(String label, boolean logarithmic, List<Tick> ticks) {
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
     */
    public record Point(double x, double y, Estimate.@Nullable Interval interval, boolean failed) {
        static Point at(double x, double y) {
            return new Point(x, y, null, false);
        }
    }

    public Chart {
        series = series.stream().filter(one -> !one.points().isEmpty()).toList();
    }

    boolean isEmpty() {
        return series.isEmpty();
    }
}
