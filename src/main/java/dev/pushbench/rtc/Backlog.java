package dev.pushbench.rtc;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A channel's buffered amount. Asking for it costs as much as a send, so it is asked for only when what was sent since
 * could have made it high, and then at growing intervals until it is low.
 */
final class Backlog {
    private static final long HIGH_BYTES = 64 * 1024;
    private static final long LONGEST_WAIT_MILLIS = 64;

    private final LongSupplier bufferedAmount;
    private final ScheduledExecutorService thread;
    private final Runnable onDrain;
    private long atMostBytes;
    private long progressNanos = System.nanoTime();
    private boolean waiting;
    private boolean wasEmpty = true;

    Backlog(LongSupplier bufferedAmount, ScheduledExecutorService thread, Runnable onDrain) {
        this.bufferedAmount = bufferedAmount;
        this.thread = thread;
        this.onDrain = onDrain;
    }

    void add(int bytes) {
        atMostBytes += bytes;
    }

    /** Without asking the library, and so perhaps too much. */
    long atMostBytes() {
        return atMostBytes;
    }

    boolean isLow() {
        if (!waiting && atMostBytes > HIGH_BYTES && measure() > HIGH_BYTES) {
            waiting = true;
            lookAgainIn(1);
        }
        return !waiting;
    }

    long stalledNanos() {
        return atMostBytes == 0 || measure() == 0 ? 0 : System.nanoTime() - progressNanos;
    }

    private void lookAgainIn(long millis) {
        Runnable look = () -> {
            if (measure() > HIGH_BYTES) {
                lookAgainIn(Math.min(2 * millis, LONGEST_WAIT_MILLIS));
            } else {
                waiting = false;
                onDrain.run();
            }
        };
        thread.schedule(look, millis, TimeUnit.MILLISECONDS);
    }

    private long measure() {
        long bytes = bufferedAmount.getAsLong();
        if (wasEmpty || bytes < atMostBytes) {
            progressNanos = System.nanoTime();
        }
        wasEmpty = bytes == 0;
        atMostBytes = bytes;
        return bytes;
    }
}
