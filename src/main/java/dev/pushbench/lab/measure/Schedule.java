package dev.pushbench.lab.measure;

import java.time.Duration;

/** When each of a publisher's messages is due, whatever the server does. Any thread may read it. */
public final class Schedule {
    /** Keeps rounding from adding a message at the very end of a span. */
    private static final double SLACK = 1e-6;

    private final long offsetNanos;
    private final double intervalNanos;
    private final int count;
    private volatile long startNanos;

    private Schedule(long offsetNanos, double intervalNanos, int count) {
        this.offsetNanos = offsetNanos;
        this.intervalNanos = intervalNanos;
        this.count = count;
    }

    /** Messages at a steady rate, the first of them {@code phase} (0 to 1) of an interval after the start. */
    public static Schedule steady(double perSecond, double phase, Duration span) {
        double intervalNanos = 1e9 / perSecond;
        int count = (int) Math.max(0, Math.ceil(span.toNanos() / intervalNanos - phase - SLACK));
        return new Schedule(Math.round(phase * intervalNanos), intervalNanos, count);
    }

    public static Schedule once() {
        return new Schedule(0, 1, 1);
    }

    public void startAt(long nanoTime) {
        startNanos = nanoTime;
    }

    public int count() {
        return count;
    }

    /** How many messages have fallen due by a time on the {@link System#nanoTime} clock. */
    public int dueBy(long nanoTime) {
        return (int) Math.max(0, Math.min(count, Math.floor((nanoTime - dueAt(0)) / intervalNanos) + 1));
    }

    /** On the {@link System#nanoTime} clock. */
    public long dueAt(int sequence) {
        return startNanos + offsetNanos + (long) (sequence * intervalNanos);
    }
}
