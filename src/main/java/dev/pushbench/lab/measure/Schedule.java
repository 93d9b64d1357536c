package dev.pushbench.lab.measure;

import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** When each of a publisher's messages is due, whatever the server does. Any thread may read it. */
public final class Schedule {
    /** Keeps rounding from adding a message at the very end of a span. */
    private static final double SLACK = 1e-6;

    private final long offsetNanos;
    private final double intervalNanos;
    private final int burst;
    private final int count;

    /** When each is due, if not at regular intervals. */
    private final long @Nullable [] offsets;

    private volatile long startNanos;

    private Schedule(long offsetNanos, double intervalNanos, int burst, int count, long @Nullable [] offsets) {
        this.offsetNanos = offsetNanos;
        this.intervalNanos = intervalNanos;
        this.burst = burst;
        this.count = count;
        this.offsets = offsets;
    }

    /** Messages at a steady rate, the first of them {@code phase} (0 to 1) of an interval after the start. */
    public static Schedule steady(double perSecond, double phase, Duration span) {
        return bursts(perSecond, 1, phase, Duration.ZERO, span);
    }

    /** So many messages at once, at that mean rate. It keeps the beat that began at the start, but only between two times. */
    public static Schedule bursts(double perSecond, int burst, double phase, Duration from, Duration until) {
        double intervalNanos = burst * 1e9 / perSecond;
        int first = beatsBefore(from, intervalNanos, phase);
        int beats = Math.max(0, beatsBefore(until, intervalNanos, phase) - first);
        return new Schedule(Math.round((first + phase) * intervalNanos), intervalNanos, burst, beats * burst, null);
    }

    private static int beatsBefore(Duration time, double intervalNanos, double phase) {
        return (int) Math.max(0, Math.ceil(time.toNanos() / intervalNanos - phase - SLACK));
    }

    /** A Poisson process of which the count is given: each message falls anywhere between the two times. */
    public static Schedule poisson(int count, Duration from, Duration until, long seed) {
        long[] offsets = count == 0
                ? new long[0]
                : new SplittableRandom(seed)
                        .longs(count, from.toNanos(), until.toNanos())
                        .sorted()
                        .toArray();
        return new Schedule(0, 1, 1, count, offsets);
    }

    public static Schedule once() {
        return new Schedule(0, 1, 1, 1, null);
    }

    public void startAt(long nanoTime) {
        startNanos = nanoTime;
    }

    public int count() {
        return count;
    }

    /** How many messages have fallen due by a time on the {@link System#nanoTime} clock. */
    public int dueBy(long nanoTime) {
        if (offsets == null) {
            return (int) Math.max(0, Math.min(count, burst * (Math.floor((nanoTime - dueAt(0)) / intervalNanos) + 1)));
        }
        long since = nanoTime - startNanos;
        int found = Arrays.binarySearch(offsets, since);
        int due = found >= 0 ? found : -found - 1;
        while (due < count && offsets[due] == since) {
            due++;
        }
        return due;
    }

    /** On the {@link System#nanoTime} clock. */
    public long dueAt(int sequence) {
        if (offsets != null) {
            return startNanos + offsets[sequence];
        }
        int beat = burst == 1 ? sequence : sequence / burst;
        return startNanos + offsetNanos + (long) (beat * intervalNanos);
    }
}
