package dev.pushbench.lab.report.html;

import dev.pushbench.lab.report.Chart;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Collects the shapes and words of an SVG. */
final class Drawing {
    static final int WIDTH = 420;
    static final double LETTER_WIDTH = 6.8;
    private static final int LINE_HEIGHT = 16;

    private final List<Shape> shapes = new ArrayList<>();
    private final List<Label> labels = new ArrayList<>();

    record Shape(String kind, String path, String dashes, String tip) {}

    record Label(String kind, String x, String y, String anchor, String text) {}

    void shape(String kind, String path) {
        shape(kind, path, "", "");
    }

    void shape(String kind, String path, String dashes, String tip) {
        shapes.add(new Shape(kind, path, dashes, tip));
    }

    void label(String kind, double across, double down, String anchor, String text) {
        labels.add(new Label(kind, round(across), round(down), anchor, text));
    }

    /** Wraps the text, since names that differ only at their end must not be cut. Returns where the next line goes. */
    double paragraph(String kind, double across, double down, String anchor, String text, int letters) {
        List<String> lines = wrap(text, letters);
        for (int line = 0; line < lines.size(); line++) {
            label(kind, across, down + line * LINE_HEIGHT, anchor, lines.get(line));
        }
        return down + lines.size() * LINE_HEIGHT;
    }

    String embedded(Chart chart, double bottom) {
        return render(chart, 0, bottom, false);
    }

    /** Sets the chart's title above what was drawn. */
    String standalone(Chart chart, double bottom) {
        int top = -LINE_HEIGHT
                        * (wrap(chart.title(), 48).size()
                                + wrap(chart.subtitle(), 58).size())
                - 6;
        double next = paragraph("title", 4, top + LINE_HEIGHT, "start", chart.title(), 48);
        paragraph("faint", 4, next, "start", chart.subtitle(), 58);
        return render(chart, top, bottom, true);
    }

    private String render(Chart chart, int top, double bottom, boolean standalone) {
        return Templates.render(
                "chart",
                Map.ofEntries(
                        Map.entry("top", top),
                        Map.entry("width", WIDTH),
                        Map.entry("height", (int) bottom - top),
                        Map.entry("standalone", standalone),
                        Map.entry("name", chart.title() + ", " + chart.subtitle()),
                        Map.entry("shapes", shapes),
                        Map.entry("labels", labels)));
    }

    private static List<String> wrap(String text, int letters) {
        return Pattern.compile("\\S.{0,%1$d}(?:(?= |$)|(?<=-))|\\S.{%1$d}".formatted(letters - 1))
                .matcher(Text.printable(text))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    static String move(double across, double down) {
        return "M" + round(across) + " " + round(down);
    }

    static String round(double position) {
        return Double.toString(Math.round(position * 10) / 10.0);
    }
}
