package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.RecoveryListener;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the breaks of a shard's clients and times their reconnects, until the shard is sealed. */
final class Recoveries implements RecoveryListener {
    private final Failures.Counter breaks = new Failures.Counter();
    private final Failures.Counter retries = new Failures.Counter();

    private final Histogram micros = new Histogram(3);
    private final RunState state;
    private final AtomicLong late = new AtomicLong();
    private final AtomicLong paused = new AtomicLong();
    private final AtomicLong gaveUp = new AtomicLong();

    private volatile @Nullable String lastFailure;
    private volatile @Nullable String hint;

    Recoveries(RunState state) {
        this.state = state;
    }

    @Override
    public synchronized void cutOff(String cause) {
        if (!state.sealed) {
            breaks.add(cause);
            if (state.drained) {
                late.incrementAndGet();
            }
        }
    }

    @Override
    public synchronized void back(long nanosAway) {
        if (!state.sealed) {
            micros.recordValue(nanosAway / 1000);
        }
    }

    @Override
    public void retried(String cause) {
        if (!state.sealed) {
            retries.add(cause);
        }
    }

    @Override
    public void refused(String cause) {
        if (!state.sealed) {
            lastFailure = cause;
        }
    }

    @Override
    public void gaveUp(String cause) {
        gaveUp.incrementAndGet();
        refused(cause);
    }

    @Override
    public void paused() {
        paused.incrementAndGet();
    }

    @Override
    public void unpaused() {
        paused.decrementAndGet();
    }

    @Override
    public void noticed(String oddity) {
        hint = oddity;
    }

    synchronized Breaks breaks() {
        return new Breaks(
                breaks.total(),
                late.get(),
                micros.getTotalCount(),
                gaveUp.get(),
                paused.get(),
                retries.total(),
                lastFailure,
                hint);
    }

    /** From each break until its client had reconnected. */
    synchronized Histogram micros() {
        return micros.copy();
    }
}
