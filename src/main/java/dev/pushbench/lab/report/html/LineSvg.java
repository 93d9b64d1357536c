package dev.pushbench.lab.report.html;

import static dev.pushbench.lab.report.html.Drawing.LETTER_WIDTH;
import static dev.pushbench.lab.report.html.Drawing.WIDTH;
import static dev.pushbench.lab.report.html.Drawing.move;
import static dev.pushbench.lab.report.html.Drawing.round;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a chart of lines. Series differ in marker and dashes as well as in colour. */
final class LineSvg {
    private static final int LEFT = 52;
    private static final int RIGHT = 410;
    private static final int TOP = 20;
    private static final int BOTTOM = 206;
    private static final int MOST_MARKERS = 16;

    private final Chart chart;
    private final Drawing drawing = new Drawing();
    private final Scale x;
    private final Scale y;

    private LineSvg(Chart chart) {
        this.chart = chart;
        List<Chart.Point> points = chart.points();
        double inset = chart.bands().isEmpty() ? 10 : 0;
        List<Double> widths = Stream.concat(
                        points.stream().map(Chart.Point::x),
                        chart.bands().stream().flatMap(band -> Stream.of(band.from(), band.to())))
                .toList();
        x = new Scale(chart.x(), widths, false, LEFT + inset, RIGHT - inset);
        List<Double> heights = new ArrayList<>();
        chart.rules().forEach(rule -> heights.add(rule.value()));
        points.forEach(point -> heights.addAll(List.of(point.y(), Scale.reach(point))));
        y = new Scale(chart.y(), heights, true, BOTTOM, TOP);
        drawBands();
        drawAxes();
        for (int index = 0; index < chart.series().size(); index++) {
            drawSeries(index);
        }
    }

    /** The axes and lines alone, for a page that sets the words around them itself. */
    static String plot(Chart chart) {
        return new LineSvg(chart).drawing.embedded(chart, BOTTOM + 24);
    }

    static String file(Chart chart) {
        Drawing drawing = new LineSvg(chart).drawing;
        double down = drawing.paragraph(
                        "faint",
                        (LEFT + RIGHT) / 2.0,
                        BOTTOM + 35,
                        "middle",
                        chart.x().label(),
                        54)
                + 6;
        for (Chart.Series series : chart.series()) {
            SeriesStyle style = SeriesStyle.of(series);
            String at = move(LEFT + 16, down - 4);
            drawing.shape("line " + style.colour(), at + "m-16 0h32", style.dashes(), "");
            drawing.shape("marker " + style.colour(), at + style.marker());
            down = drawing.paragraph("key", LEFT + 38, down, "start", series.label(), 44) + 3;
        }
        if (chart.points().stream().anyMatch(Chart.Point::failed)) {
            drawing.shape("ring", move(LEFT + 16, down - 4) + SeriesStyle.RING);
            down = drawing.paragraph("key", LEFT + 38, down, "start", "a run failed", 44);
        }
        return drawing.standalone(chart, down);
    }

    private void drawBands() {
        double free = 0;
        for (Chart.Band band : chart.bands()) {
            double from = x.position(band.from());
            double to = x.position(band.to());
            if (band.label().equals("load")) {
                drawing.shape("band", move(from, TOP) + "H" + round(to) + "V" + BOTTOM + "H" + round(from) + "z");
            }
            drawing.shape("grid", move(from, TOP - 4) + "V" + BOTTOM);
            double half = band.label().length() * LETTER_WIDTH * 0.4;
            if ((from + to) / 2 - half >= free && to - from >= half) {
                drawing.label("small", (from + to) / 2, TOP - 5, "middle", band.label());
                free = (from + to) / 2 + half + 2;
            }
        }
    }

    private void drawAxes() {
        for (Chart.Tick tick : y.ticks()) {
            if (chart.rules().stream().noneMatch(rule -> rule.value() == tick.value())) {
                drawing.shape("grid", move(LEFT, y.position(tick.value())) + "H" + RIGHT);
                drawing.label("faint", LEFT - 5, y.position(tick.value()) + 4, "end", tick.label());
            }
        }
        for (Chart.Tick rule : chart.rules()) {
            drawing.shape("rule", move(LEFT, y.position(rule.value())) + "H" + RIGHT);
            drawing.label("key", LEFT - 5, y.position(rule.value()) + 4, "end", rule.label());
        }
        drawing.shape("axis", move(LEFT, BOTTOM) + "H" + RIGHT);
        double free = 0;
        for (Chart.Tick tick : x.ticks()) {
            String text = tick.label();
            double half = text.length() * LETTER_WIDTH / 2;
            double at = x.position(tick.value());
            drawing.shape("axis", move(at, BOTTOM) + "v4");
            if (at - half >= free) {
                drawing.label("faint", Math.min(at, WIDTH - half), BOTTOM + 17, "middle", text);
                free = at + half + 4;
            }
        }
    }

    private void drawSeries(int index) {
        Chart.Series series = chart.series().get(index);
        List<Chart.Point> points = series.points();
        SeriesStyle style = SeriesStyle.of(series);
        String path = points.stream()
                .map(point -> round(x.position(point.x())) + " " + round(height(point)))
                .collect(Collectors.joining(" ", "M", ""));
        drawing.shape("line " + style.colour(), path, style.dashes(), "");
        int every = points.size() <= MOST_MARKERS ? 1 : points.size() / 5;
        for (int at = 0; at < points.size(); at++) {
            Chart.Point point = points.get(at);
            String mark = Double.isInfinite(point.y()) ? "lost" : point.mark();
            // Markers on dense lines are staggered, so that lines on top of each other still show theirs.
            if (at % every == index * every / chart.series().size() || point.failed() || !mark.isEmpty()) {
                drawPoint(series, point, mark);
            }
        }
    }

    private void drawPoint(Chart.Series series, Chart.Point point, String mark) {
        SeriesStyle style = SeriesStyle.of(series);
        double across = x.position(point.x());
        String at = move(across, height(point));
        Estimate.Interval interval = point.interval();
        if (interval != null) {
            drawing.shape(
                    "whisker " + style.colour(),
                    move(across, y.position(interval.low())) + "m-3 0h6m-3 0V" + round(y.position(interval.high()))
                            + "m-3 0h6");
        }
        drawing.shape(
                "marker " + style.colour(), at + style.marker(), "", series.label() + ": " + Text.number(point.y()));
        if (point.failed()) {
            drawing.shape("ring", at + SeriesStyle.RING);
        }
        if (!mark.isEmpty()) {
            drawing.label("mark", across - 10, height(point) + 3, "end", mark);
        }
    }

    /** What is lost stands above the axis, where it cannot be read as a value. */
    private double height(Chart.Point point) {
        return Double.isInfinite(point.y()) ? TOP - 11 : y.position(point.y());
    }
}
