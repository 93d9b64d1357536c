package dev.pushbench.lab.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * How far a worker's {@link System#nanoTime} clock is ahead of this one. The worker read its clock at some time within a
 * round trip, so the offset is right to within half of that, whatever the two ways took.
 */
record ClockOffset(long nanos, long boundNanos) {
    static final ClockOffset NONE = new ClockOffset(0, 0);

    private static final int FEWEST_TRIPS = 10;
    private static final long LONGEST_NANOS = 500_000_000;

    /** From the quickest of so many round trips, or of fewer if they take long. */
    static ClockOffset measure(LongSupplier workersClock, int trips) {
        long begun = System.nanoTime();
        ClockOffset best = new ClockOffset(0, Long.MAX_VALUE);
        for (int trip = 0; trip < trips && (trip < FEWEST_TRIPS || System.nanoTime() - begun < LONGEST_NANOS); trip++) {
            long sent = System.nanoTime();
            long theirs = workersClock.getAsLong();
            long half = (System.nanoTime() - sent + 1) / 2;
            if (half < best.boundNanos) {
                best = new ClockOffset(theirs - (sent + half), half);
            }
        }
        return best;
    }

    /** The same for all processes that read one clock; empty where the system does not say. */
    static String idOfThisClock() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }

    boolean mayBeZero() {
        return Math.abs(nanos) <= boundNanos;
    }

    /** The most by which this one, applied throughout, was off up to a later measurement. */
    long errorUntil(ClockOffset later) {
        return equals(NONE) && later.mayBeZero()
                ? 0
                : Math.max(boundNanos, Math.abs(later.nanos - nanos) + later.boundNanos);
    }
}
