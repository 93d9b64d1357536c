package dev.pushbench.lab.report.html;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Draws a chart. Series differ in marker and dashes as well as in colour. */
@API(status = INTERNAL)
public final class Svg {
    private static final int WIDTH = 420;
    private static final int LEFT = 52;
    private static final int RIGHT = 410;
    private static final int TOP = 54;
    private static final int BOTTOM = 240;
    private static final int LEGEND = BOTTOM + 58;
    private static final int LINE_HEIGHT = 18;
    private static final double LETTER_WIDTH = 6.8;
    private static final int MOST_MARKERS = 16;
    private static final int COLOURS = 8;
    private static final List<String> DASHES = List.of("", "7 3", "2 3", "9 3 2 3", "13 4");
    private static final List<String> MARKERS = List.of(
            "m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0",
            "m-3.4-3.4h6.8v6.8h-6.8z",
            "m0-4.6l4.4 7.8h-8.8z",
            "m0-4.8l4.8 4.8-4.8 4.8-4.8-4.8z",
            "m0 4.6l4.4-7.8h-8.8z",
            "m-4.5 0h9m-4.5-4.5v9");
    private static final String RING = "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0";

    private final Chart chart;
    private final Scale x;
    private final Scale y;
    private final List<Shape> shapes = new ArrayList<>();
    private final List<Label> labels = new ArrayList<>();
    private double legendX = LEFT;
    private double legendY = LEGEND;

    record Shape(String kind, String path, String dashes, String tip) {}

    record Label(String kind, String x, String y, String anchor, String text) {}

    private Svg(Chart chart) {
        this.chart = chart;
        List<Chart.Point> points = chart.series().stream()
                .flatMap(series -> series.points().stream())
                .toList();
        double inset = chart.joined()
                ? (chart.bands().isEmpty() ? 10 : 0)
                : (RIGHT - LEFT) / 2.0 / chart.x().ticks().size();
        List<Double> widths = Stream.concat(
                        points.stream().map(Chart.Point::x),
                        chart.bands().stream().flatMap(band -> Stream.of(band.from(), band.to())))
                .toList();
        x = new Scale(chart.x(), widths, false, LEFT + inset, RIGHT - inset);
        List<Double> heights = new ArrayList<>();
        chart.rules().forEach(rule -> heights.add(rule.value()));
        for (Chart.Point point : points) {
            heights.add(point.y());
            // A very wide interval runs off the chart rather than flattening everything else.
            heights.add(
                    point.interval() == null
                            ? point.y()
                            : Math.min(point.interval().high(), 2 * point.y()));
        }
        y = new Scale(chart.y(), heights, true, BOTTOM, TOP);
    }

    /** A standalone chart is a file of its own, and so carries its own styles. */
    public static String of(Chart chart, boolean standalone) {
        Svg svg = new Svg(chart);
        svg.label("title", 4, 16, "start", fit(chart.title(), 50));
        svg.label("faint", 4, 33, "start", fit(chart.subtitle(), 62));
        svg.drawBands();
        svg.drawAxes();
        for (int index = 0; index < chart.series().size(); index++) {
            svg.drawSeries(index);
        }
        svg.drawLegend();
        svg.drawKey();
        return Templates.render(
                "chart",
                Map.of(
                        "width",
                        WIDTH,
                        "height",
                        (int) svg.legendY + 10,
                        "standalone",
                        standalone,
                        "name",
                        chart.title() + ", " + chart.subtitle(),
                        "shapes",
                        svg.shapes,
                        "labels",
                        svg.labels));
    }

    private void drawBands() {
        double free = 0;
        for (Chart.Band band : chart.bands()) {
            double from = x.position(band.from());
            double to = x.position(band.to());
            if (band.label().equals("load")) {
                shape("band", move(from, TOP) + "H" + round(to) + "V" + BOTTOM + "H" + round(from) + "z");
            }
            shape("grid", move(from, TOP - 4) + "V" + BOTTOM);
            double half = band.label().length() * LETTER_WIDTH * 0.4;
            if ((from + to) / 2 - half >= free && to - from >= half) {
                label("small", (from + to) / 2, TOP - 5, "middle", band.label());
                free = (from + to) / 2 + half + 2;
            }
        }
    }

    private void drawAxes() {
        for (Chart.Tick tick : y.ticks()) {
            if (chart.rules().stream().noneMatch(rule -> rule.value() == tick.value())) {
                shape("grid", move(LEFT, y.position(tick.value())) + "H" + RIGHT);
                label("faint", LEFT - 5, y.position(tick.value()) + 4, "end", tick.label());
            }
        }
        for (Chart.Tick rule : chart.rules()) {
            shape("rule", move(LEFT, y.position(rule.value())) + "H" + RIGHT);
            label("key", LEFT - 5, y.position(rule.value()) + 4, "end", rule.label());
        }
        shape("axis", move(LEFT, BOTTOM) + "H" + RIGHT);
        double free = 0;
        for (Chart.Tick tick : x.ticks()) {
            String text = numbered() ? String.valueOf(x.ticks().indexOf(tick) + 1) : tick.label();
            double half = text.length() * LETTER_WIDTH / 2;
            double at = x.position(tick.value());
            shape("axis", move(at, BOTTOM) + "v4");
            if (at - half >= free) {
                label("faint", Math.min(at, WIDTH - half), BOTTOM + 17, "middle", text);
                free = at + half + 4;
            }
        }
        label(
                "faint",
                (LEFT + RIGHT) / 2.0,
                BOTTOM + 35,
                "middle",
                fit(chart.x().label(), 54));
    }

    private void drawSeries(int index) {
        Chart.Series series = chart.series().get(index);
        List<Chart.Point> points = series.points();
        boolean lone = !chart.joined()
                && chart.series().stream().allMatch(other -> other.points().size() == 1);
        double aside = chart.joined() || lone
                ? 0
                : (index - (chart.series().size() - 1) / 2.0)
                        * Math.min(
                                12,
                                200.0
                                        / chart.x().ticks().size()
                                        / chart.series().size());
        if (chart.joined()) {
            String path = points.stream()
                    .map(point -> round(x.position(point.x())) + " " + round(height(point)))
                    .collect(Collectors.joining(" ", "M", ""));
            shapes.add(new Shape("line " + colour(series), path, dashes(series), ""));
        }
        int every = points.size() <= MOST_MARKERS ? 1 : points.size() / 5;
        for (int at = 0; at < points.size(); at++) {
            Chart.Point point = points.get(at);
            double across = x.position(point.x()) + aside;
            // Markers on dense lines are staggered, so that lines on top of each other still show theirs.
            if (at % every == index * every / chart.series().size() || point.failed() || Double.isInfinite(point.y())) {
                drawPoint(series, point, across);
            }
            if (lone && Double.isFinite(point.y())) {
                label("small", across + 10, height(point) + 4, "start", Text.number(point.y()));
            }
        }
    }

    private void drawPoint(Chart.Series series, Chart.Point point, double across) {
        String at = move(across, height(point));
        Estimate.Interval interval = point.interval();
        if (interval != null) {
            shape(
                    "whisker " + colour(series),
                    move(across, y.position(interval.low())) + "m-3 0h6m-3 0V" + round(y.position(interval.high()))
                            + "m-3 0h6");
        }
        shapes.add(new Shape(
                "marker " + colour(series), at + marker(series), "", series.label() + ": " + Text.number(point.y())));
        if (point.failed()) {
            shape("ring", at + RING);
        }
        if (Double.isInfinite(point.y())) {
            label("small", across - 11, height(point) + 3, "end", "lost");
        }
    }

    /** What is lost stands above the axis, where it cannot be read as a value. */
    private double height(Chart.Point point) {
        return Double.isInfinite(point.y()) ? TOP - 11 : y.position(point.y());
    }

    private void drawLegend() {
        for (Chart.Series series : chart.series()) {
            String at = legendEntry(fit(series.label(), 48));
            if (chart.joined()) {
                shapes.add(new Shape("line " + colour(series), at + "m-16 0h32", dashes(series), ""));
            }
            shape("marker " + colour(series), at + marker(series));
        }
        if (chart.series().stream().flatMap(series -> series.points().stream()).anyMatch(Chart.Point::failed)) {
            shape("ring", legendEntry("a run failed") + RING);
        }
    }

    /** Whether the axis has names that do not fit side by side, and so shows numbers with a key below. */
    private boolean numbered() {
        return !chart.joined()
                && x.ticks().stream()
                        .anyMatch(tick -> tick.label().length() * LETTER_WIDTH + 4
                                > (double) (RIGHT - LEFT) / x.ticks().size());
    }

    private void drawKey() {
        for (int index = 0; numbered() && index < x.ticks().size(); index++) {
            legendY += LINE_HEIGHT - 3;
            label(
                    "small",
                    LEFT,
                    legendY,
                    "start",
                    fit((index + 1) + ": " + x.ticks().get(index).label(), 60));
        }
    }

    /** Writes the text, and returns the move to its symbol. */
    private String legendEntry(String text) {
        double width = 44 + text.length() * LETTER_WIDTH;
        if (legendX > LEFT && legendX + width > WIDTH) {
            legendX = LEFT;
            legendY += LINE_HEIGHT;
        }
        label("key", legendX + (chart.joined() ? 36 : 28), legendY, "start", text);
        String symbol = move(legendX + 16, legendY - 4);
        legendX += width;
        return symbol;
    }

    private void shape(String kind, String path) {
        shapes.add(new Shape(kind, path, "", ""));
    }

    private void label(String kind, double across, double down, String anchor, String text) {
        labels.add(new Label(kind, round(across), round(down), anchor, text));
    }

    private static String colour(Chart.Series series) {
        return "c" + series.style() % COLOURS;
    }

    private static String dashes(Chart.Series series) {
        return DASHES.get(series.style() % DASHES.size());
    }

    private static String marker(Chart.Series series) {
        return MARKERS.get(series.style() % MARKERS.size());
    }

    private static String move(double across, double down) {
        return "M" + round(across) + " " + round(down);
    }

    private static String round(double position) {
        return Double.toString(Math.round(position * 10) / 10.0);
    }

    private static String fit(String text, int letters) {
        return text.length() <= letters ? text : text.substring(0, letters - 1) + "…";
    }
}
