package dev.pushbench.lab.report.html;

import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Maps an axis's values to positions, and picks its ticks. */
final class Scale {
    private static final double SMALLEST = 0.001;

    private final boolean logarithmic;
    private final double low;
    private final double high;
    private final double from;
    private final double to;
    private final List<Chart.Tick> ticks = new ArrayList<>();

    /** @param rounded whether the axis runs on to the next tick, or ends with the data */
    Scale(Chart.Axis axis, List<Double> values, boolean rounded, double from, double to) {
        this.logarithmic = axis.logarithmic();
        this.from = from;
        this.to = to;
        var range = Stream.concat(values.stream(), axis.ticks().stream().map(Chart.Tick::value))
                .filter(Double::isFinite)
                .mapToDouble(this::straighten)
                .summaryStatistics();
        double least = range.getCount() == 0 ? 0 : range.getMin();
        double most = range.getCount() == 0 ? 0 : range.getMax();
        if (!axis.ticks().isEmpty()) {
            low = least;
            high = most > least ? most : least + 1;
            ticks.addAll(axis.ticks());
        } else if (logarithmic) {
            low = Math.floor(least);
            high = Math.max(Math.ceil(most), low + 1);
            for (int power = (int) low; power <= high; power++) {
                double value = Math.pow(10, power);
                if (axis.label().equals(Unit.MILLISECONDS.symbol())) {
                    ticks.add(new Chart.Tick(value, time(value)));
                } else {
                    addTick(value);
                }
            }
        } else {
            low = Math.min(0, least);
            double end = most > low ? most : low + 1;
            double step = roundStep((end - low) / 5);
            high = rounded ? Math.ceil(end / step - 1e-9) * step : end;
            for (int count = (int) Math.ceil(low / step); count * step <= high + step * 1e-9; count++) {
                addTick(count * step);
            }
        }
    }

    /** How far an axis must go for a point. A very wide interval runs off it rather than flattening everything else. */
    static double reach(Chart.Point point) {
        return point.interval() == null ? point.y() : Math.min(point.interval().high(), 2 * point.y());
    }

    List<Chart.Tick> ticks() {
        return ticks;
    }

    /** A value beyond the axis lands on its end. */
    double position(double value) {
        return from + (to - from) * Math.max(0, Math.min(1, (straighten(value) - low) / (high - low)));
    }

    private double straighten(double value) {
        return logarithmic ? Math.log10(Math.max(value, SMALLEST)) : value;
    }

    private void addTick(double value) {
        String label = value >= 1e6
                ? Text.number(value / 1e6) + "M"
                : value >= 1e4 ? Text.number(value / 1e3) + "k" : Text.number(value);
        ticks.add(new Chart.Tick(value, label));
    }

    private static String time(double millis) {
        return millis >= 100
                ? Text.number(millis / 1000) + " s"
                : millis >= 1 ? Text.number(millis) + " ms" : Text.number(millis * 1000) + " µs";
    }

    private static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return Stream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * power);
    }
}
