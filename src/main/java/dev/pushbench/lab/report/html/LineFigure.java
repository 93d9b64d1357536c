package dev.pushbench.lab.report.html;

import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A chart of lines on a page.
 *
 * @param svg what is seen in print and without scripts
 * @param data the JSON from which {@code chart.js} draws it again
 * @param roomy whether each entry of the legend needs a line of its own
 */
record LineFigure(String title, String axis, String svg, String data, List<Key> legend, boolean roomy, String ring) {
    private static final int SHORT_NAME = 12;

    record Key(String name, SeriesStyle style) {}

    static LineFigure of(Chart chart) {
        List<Chart.Point> points = chart.points();
        return new LineFigure(
                chart.title(),
                chart.x().label(),
                LineSvg.plot(chart),
                data(chart),
                chart.series().stream()
                        .map(series -> new Key(series.label(), SeriesStyle.of(series)))
                        .toList(),
                chart.series().stream().anyMatch(series -> series.label().length() > SHORT_NAME)
                        || points.stream()
                                .anyMatch(point -> point.interval() != null
                                        || point.failed()
                                        || !point.mark().isEmpty()),
                points.stream().anyMatch(Chart.Point::failed) ? SeriesStyle.RING : "");
    }

    private static String data(Chart chart) {
        ObjectNode data = JsonMapper.shared().createObjectNode();
        axis(data.putObject("x"), chart.x());
        axis(data.putObject("y"), chart.y());
        ticks(data.putArray("rules"), chart.rules());
        ArrayNode bands = data.putArray("bands");
        chart.bands()
                .forEach(band -> bands.addArray()
                        .add(place(band.from()))
                        .add(place(band.to()))
                        .add(Text.printable(band.label())));
        ArrayNode lines = data.putArray("series");
        for (Chart.Series series : chart.series()) {
            ArrayNode points = lines.addObject().put("style", series.style()).putArray("points");
            series.points().forEach(point -> point(points.addArray(), point));
        }
        return data.toString();
    }

    /** Most points are only {@code [x, y]}, and a page may have a great many. */
    private static void point(ArrayNode fields, Chart.Point point) {
        fields.add(place(point.x()));
        if (Double.isInfinite(point.y())) {
            fields.add("lost");
        } else {
            fields.add(value(point.y()));
        }
        ObjectNode more = fields.objectNode();
        if (point.interval() != null) {
            more.put("low", value(point.interval().low()))
                    .put("high", value(point.interval().high()));
        }
        if (point.failed()) {
            more.put("failed", true);
        }
        if (!point.mark().isEmpty()) {
            more.put("mark", point.mark());
        }
        if (!more.isEmpty()) {
            fields.add(more);
        }
    }

    private static void axis(ObjectNode node, Chart.Axis axis) {
        node.put("label", Text.printable(axis.label())).put("logarithmic", axis.logarithmic());
        ticks(node.putArray("ticks"), axis.ticks());
        ticks(node.putArray("names"), axis.names());
    }

    private static void ticks(ArrayNode node, List<Chart.Tick> ticks) {
        ticks.forEach(tick -> node.addArray().add(place(tick.value())).add(Text.printable(tick.label())));
    }

    private static BigDecimal place(double x) {
        return rounded(x, 7);
    }

    private static BigDecimal value(double y) {
        return rounded(y, 4);
    }

    /** To so many digits, and whole numbers in full. */
    private static BigDecimal rounded(double number, int digits) {
        BigDecimal whole = BigDecimal.valueOf(Math.round(number));
        BigDecimal rounded =
                BigDecimal.valueOf(number).round(new MathContext(digits)).stripTrailingZeros();
        return rounded.scale() <= 0 ? whole : rounded;
    }
}
