package dev.pushbench.lab.analysis;

import dev.pushbench.lab.measure.NetLatency;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.RunResult;

/** The generator's part in a run's time to connect. Clients connect before the load, so a doubt says nothing of it. */
final class ConnectDelay {
    private static final double NOTABLE_MILLIS = NetLatency.NOTABLE_NANOS / 1e6;

    private ConnectDelay() {}

    /** In milliseconds, and zero for a result that did not record it. */
    static double own(RunResult run, String statistic) {
        Double gross = LimitCheck.ofArrivals(statistic, run.connectMs());
        Double net = run.generator() == null
                ? null
                : LimitCheck.ofArrivals(statistic, run.generator().netConnectMs());
        return gross == null || net == null ? 0 : gross - net;
    }

    static boolean isLargelyOwn(RunResult run) {
        Double gross = LimitCheck.ofArrivals("p99", run.connectMs());
        return gross != null && own(run, "p99") >= Math.max(NOTABLE_MILLIS, Limit.LARGE_SHARE * gross);
    }
}
