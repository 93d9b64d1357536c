package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Ways of waiting, for threads that may block. An interrupt fails the wait. */
public final class Waits {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private Waits() {}

    static void until(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            park(left);
        }
    }

    private static void park(long nanos) {
        LockSupport.parkNanos(nanos);
        if (Thread.currentThread().isInterrupted()) {
            throw new LabException("it was interrupted");
        }
    }

    public static void pause(Duration time) {
        until(System.nanoTime() + time.toNanos());
    }

    /** Returns whether the condition came true in time. */
    static boolean until(BooleanSupplier condition, Duration atMost) {
        for (Patience patience = new Patience(atMost); !condition.getAsBoolean(); park(CHECK_NANOS)) {
            if (patience.isOver()) {
                return false;
            }
        }
        return true;
    }

    /** A time limit for a thread that checks it often. A pause of the lab itself does not use it up. */
    static final class Patience {
        private static final long LONGEST_STEP_NANOS = 10 * CHECK_NANOS;

        private long leftNanos;
        private long checkedNanos = System.nanoTime();

        Patience(Duration limit) {
            leftNanos = limit.toNanos();
        }

        boolean isOver() {
            long now = System.nanoTime();
            leftNanos -= Math.min(now - checkedNanos, LONGEST_STEP_NANOS);
            checkedNanos = now;
            return leftNanos <= 0;
        }
    }
}
