package dev.pushbench.lab.result;

import java.util.List;
import java.util.Objects;

/**
 * The audit of the load phase, where {@code expected = received + lost} and {@code lost = skipped + announced +
 * pending}.
 *
 * @param received distinct messages
 * @param corrupted arrivals with a whole stamp and a wrong body; they count as received too
 * @param misrouted arrivals from another topic
 * @param skipped lost with no notice, though a later message came
 * @param announced lost, with a gap notice in their place
 * @param pending still not there when the drain ended, with nothing after them
 */
public record Delivery(
        long expected,
        long received,
        long lost,
        long duplicated,
        long reordered,
        long corrupted,
        long misrouted,
        long skipped,
        long announced,
        long pending) {

    public static final Delivery NONE = new Delivery(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    /** Over those of the runs that were audited. */
    public static Delivery sumOf(List<RunResult> runs) {
        return runs.stream().map(RunResult::delivery).filter(Objects::nonNull).reduce(NONE, Delivery::plus);
    }

    /**
     * The faults that a slow generator cannot cause. It can fall out of the history, and it can still be behind when the
     * drain ends, but not if it stayed connected and then heard nothing more.
     */
    public Delivery beyondGenerator(boolean endedInSilence) {
        long never = endedInSilence ? pending : 0;
        return new Delivery(
                expected,
                expected - skipped - never,
                skipped + never,
                duplicated,
                reordered,
                corrupted,
                misrouted,
                skipped,
                0,
                never);
    }

    public Delivery plus(Delivery other) {
        return new Delivery(
                expected + other.expected,
                received + other.received,
                lost + other.lost,
                duplicated + other.duplicated,
                reordered + other.reordered,
                corrupted + other.corrupted,
                misrouted + other.misrouted,
                skipped + other.skipped,
                announced + other.announced,
                pending + other.pending);
    }
}
