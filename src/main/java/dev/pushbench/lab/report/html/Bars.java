package dev.pushbench.lab.report.html;

import static dev.pushbench.lab.report.html.Drawing.move;
import static dev.pushbench.lab.report.html.Drawing.round;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A chart of bars, each under its name and its value, so that a name of any length fits. */
record Bars(String title, List<Group> groups) {
    private static final int LEFT = 4;
    private static final int RIGHT = Drawing.WIDTH - 6;
    private static final double FAR_ABOVE = 10;
    private static final double BREAK_AT = 0.85;

    record Group(String label, List<Bar> bars) {}

    /**
     * Lengths are in percent of the scale.
     *
     * @param bound whether it is hollow, as a value that is only a bound or is beyond any scale
     * @param broken whether it is longer than the scale, and drawn with a gap
     */
    record Bar(
            String name,
            String colour,
            String value,
            String range,
            double length,
            boolean bound,
            boolean broken,
            @Nullable Whisker whisker,
            boolean failed) {}

    /** One that is cut runs on beyond the scale. */
    record Whisker(double from, double length, boolean cut) {}

    static Bars of(Chart chart) {
        double end = end(chart);
        Map<Double, List<Bar>> places = new TreeMap<>();
        for (Chart.Series series : chart.series()) {
            for (Chart.Point point : series.points()) {
                places.computeIfAbsent(point.x(), unused -> new ArrayList<>()).add(bar(series, point, end));
            }
        }
        Chart.Axis axis = chart.x();
        List<Group> groups = axis.ticks().isEmpty()
                ? List.of(new Group(
                        "", places.values().stream().flatMap(List::stream).toList()))
                : axis.ticks().stream()
                        .filter(tick -> places.containsKey(tick.value()))
                        .map(tick -> new Group(
                                (axis.label().isEmpty() ? "" : axis.label() + ": ") + tick.label(),
                                requireNonNull(places.get(tick.value()))))
                        .toList();
        return new Bars(chart.title(), groups);
    }

    /** A few values far above the others are broken off, or the rest would be slivers that nobody can compare. */
    private static double end(Chart chart) {
        List<Chart.Point> rising = chart.points().stream()
                .filter(point -> Double.isFinite(point.y()))
                .sorted(Comparator.comparingDouble(Chart.Point::y))
                .toList();
        double end = 0;
        for (int below = 0; below < rising.size(); below++) {
            if (below >= 2
                    && 2 * below >= rising.size()
                    && end > 0
                    && rising.get(below).y() > FAR_ABOVE * end) {
                return end / BREAK_AT;
            }
            end = Math.max(end, Scale.reach(rising.get(below)));
        }
        return end > 0 ? end : 1;
    }

    private static Bar bar(Chart.Series series, Chart.Point point, double end) {
        Estimate.Interval interval = point.interval();
        String range = Text.range(interval);
        return new Bar(
                series.label(),
                SeriesStyle.of(series).colour(),
                (point.mark() + " " + Text.number(point.y())).strip(),
                range,
                percent(point.y(), end),
                !point.mark().isEmpty() || Double.isInfinite(point.y()),
                point.y() > end,
                interval == null || range.isEmpty() || point.y() > end
                        ? null
                        : new Whisker(
                                percent(interval.low(), end),
                                percent(Math.min(interval.high(), end) - interval.low(), end),
                                interval.high() > end),
                point.failed());
    }

    private static double percent(double value, double end) {
        return Math.round(1000 * Math.min(1, value / end)) / 10.0;
    }

    String file(Chart chart) {
        Drawing drawing = new Drawing();
        double down = 18;
        for (Group group : groups) {
            down = drawing.paragraph("faint", LEFT, down, "start", group.label(), 58);
            for (Bar bar : group.bars()) {
                drawing.label(
                        "key",
                        RIGHT,
                        down,
                        "end",
                        bar.value() + (bar.range().isEmpty() ? "" : " (" + bar.range() + ")"));
                down = drawing.paragraph(
                        "key", LEFT, down, "start", bar.name() + (bar.failed() ? ", a run failed" : ""), 34);
                draw(drawing, bar, down - 11);
                down += 18;
            }
        }
        return drawing.standalone(chart, down - 10);
    }

    private static void draw(Drawing drawing, Bar bar, double top) {
        double percent = (RIGHT - LEFT) / 100.0;
        drawing.shape(
                (bar.bound() ? "marker " : "bar ") + bar.colour(),
                move(LEFT, top) + "h" + round(bar.length() * percent) + "v11H" + LEFT + "z");
        if (bar.broken()) {
            drawing.shape("gap", move(LEFT + 93 * percent, top - 1) + "l-5 13");
        }
        Whisker whisker = bar.whisker();
        if (whisker != null) {
            drawing.shape(
                    "ring",
                    move(LEFT + whisker.from() * percent, top + 2.5) + "v6m0-3h" + round(whisker.length() * percent)
                            + (whisker.cut() ? "" : "m0-3v6"));
        }
    }
}
