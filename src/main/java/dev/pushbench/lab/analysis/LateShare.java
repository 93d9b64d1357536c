package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Packet loss shows in how many messages are held up, which no single percentile tells. */
final class LateShare {
    /** Less than this is the ordinary unrest of timers and collectors. */
    private static final double LEAST_SLACK_MILLIS = 10;

    private LateShare() {}

    /**
     * The deliveries that never came, or took half a round trip and the jitter longer than the quickest. Null without
     * packet loss, and in a run whose generator may have held them up itself.
     */
    static @Nullable Double percent(RunResult run) {
        Distance distance = run.hardship() == null ? null : run.hardship().distance();
        Latency latency = run.latencyMs();
        return distance == null || !distance.actsOnPackets() || latency == null || run.isDoubted()
                ? null
                : percent(latency, distance);
    }

    static double percent(Latency latency, Distance distance) {
        Histogram micros = latency.decode();
        double slackMillis = Math.max(LEAST_SLACK_MILLIS, distance.roundTripMs() / 2 + distance.jitterMs());
        long inTime = micros.getCountBetweenValues(0, micros.getMinValue() + Math.round(1000 * slackMillis));
        long all = latency.count() + latency.missing();
        return 100.0 * (all - inTime) / all;
    }
}
