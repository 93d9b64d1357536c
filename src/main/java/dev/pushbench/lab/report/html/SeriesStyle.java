package dev.pushbench.lab.report.html;

import dev.pushbench.lab.report.Chart;
import java.util.List;

/**
 * How a series looks in every chart.
 *
 * @param colour a CSS class
 * @param marker an SVG path around the current point
 */
record SeriesStyle(String colour, String dashes, String marker) {
    /** Around a point behind which a run failed. */
    static final String RING = "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0";

    private static final int COLOURS = 8;
    private static final List<String> DASHES = List.of("", "7 3", "2 3", "9 3 2 3", "13 4");
    private static final List<String> MARKERS = List.of(
            "m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0",
            "m-3.4-3.4h6.8v6.8h-6.8z",
            "m0-4.6l4.4 7.8h-8.8z",
            "m0-4.8l4.8 4.8-4.8 4.8-4.8-4.8z",
            "m0 4.6l4.4-7.8h-8.8z",
            "m-4.5 0h9m-4.5-4.5v9");

    static SeriesStyle of(Chart.Series series) {
        int style = series.style();
        return new SeriesStyle(
                "c" + style % COLOURS, DASHES.get(style % DASHES.size()), MARKERS.get(style % MARKERS.size()));
    }
}
