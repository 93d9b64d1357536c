package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A place that shows some of the metrics. Each {@link Metric} names the views that it is in. */
@API(status = INTERNAL)
public enum View {
    /** The report's table of main figures. The rest are folded away below it. */
    MAIN_TABLE,

    /** Beside the figure by which contenders are ranked. */
    RANKING,

    /** The charts across a sweep, after those of latency. */
    CHARTS,

    /** The console's table, before the audit's counts. */
    CONSOLE_DELIVERY,

    /** The console's table, after the audit's counts. */
    CONSOLE_COST,

    /** What a swept condition changed. */
    CONTRAST,

    /** The cost of connecting. */
    HANDSHAKES,

    /** The costs that a recommendation weighs after latency. Lower must be better. */
    RECOMMENDATION
}
