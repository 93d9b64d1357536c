package dev.pushbench.lab.report.html;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.report.Chart;
import org.apiguardian.api.API;

/** A chart as a file of its own, with its title, its legend and its styles. */
@API(status = INTERNAL)
public final class Svg {
    private Svg() {}

    public static String of(Chart chart) {
        return chart.joined() ? LineSvg.file(chart) : Bars.of(chart).file(chart);
    }
}
