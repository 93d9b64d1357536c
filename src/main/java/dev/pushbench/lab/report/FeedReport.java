package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.result.FeedSummary;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Says what the figures of a run that only listened rest on. */
final class FeedReport {
    private FeedReport() {}

    /** Empty unless the repeats listened to a feed. */
    static Optional<String> line(List<RunResult> repeats) {
        List<FeedSummary> feeds = feeds(repeats);
        if (feeds.isEmpty()) {
            return Optional.empty();
        }
        int keys = feeds.stream().mapToInt(FeedSummary::keys).max().orElseThrow();
        Estimate spread = Metric.SPREAD.over(repeats);
        return Optional.of(
                Text.count(feeds.stream().mapToLong(FeedSummary::events).sum(), "event")
                        + (keys > 1 ? " under " + Text.count(keys, "key") : "")
                        + (spread == null
                                ? ""
                                : ", p99 of the spread among clients " + Text.amount(spread, Metric.SPREAD.unit())));
    }

    /** Whether every run could have seen a duplicate or a change of order. */
    static boolean sawOrder(List<RunResult> runs) {
        return feeds(runs).stream().allMatch(FeedSummary::bySequence);
    }

    static List<String> caveats(List<RunResult> runs) {
        List<FeedSummary> feeds = feeds(runs);
        List<String> caveats = new ArrayList<>();
        if (!sawOrder(runs)) {
            caveats.add(
                    "The feed's events have no sequence, so clients were compared with each other by content. A message that"
                            + " nobody got cannot be seen, and neither can a duplicate or a change of order.");
        }
        if (feeds.stream().anyMatch(FeedSummary::serverClock)) {
            caveats.add(
                    "The feed's latency rests on the server's clock, and is off by as much as that differs from this machine's.");
        }
        if (feeds.stream().anyMatch(feed -> !feed.serverClock() && feed.clockAheadMs() == null)) {
            caveats.add(
                    "The feed's events have no time, so it has no latency, and its objective applies to the spread.");
        }
        feeds.stream()
                .map(FeedSummary::clockAheadMs)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .ifPresent(
                        ahead -> caveats.add(
                                "The server's clock is at least " + Text.number(ahead)
                                        + " ms ahead of this machine's, so the feed has no latency, and its objective applies to the spread."));
        return caveats;
    }

    private static List<FeedSummary> feeds(List<RunResult> runs) {
        return runs.stream().map(RunResult::feed).filter(Objects::nonNull).toList();
    }
}
