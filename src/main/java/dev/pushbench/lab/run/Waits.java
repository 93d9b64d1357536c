package dev.pushbench.lab.run;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Ways of waiting, for threads that may block. */
public final class Waits {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private Waits() {}

    static void until(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    public static void pause(Duration time) {
        until(System.nanoTime() + time.toNanos());
    }

    /** Returns whether the condition came true in time. */
    static boolean until(BooleanSupplier condition, Duration atMost) {
        long deadline = System.nanoTime() + atMost.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            LockSupport.parkNanos(CHECK_NANOS);
        }
        return true;
    }
}
