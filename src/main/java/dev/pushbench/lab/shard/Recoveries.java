package dev.pushbench.lab.shard;

import dev.pushbench.lab.client.RecoveryListener;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the breaks of a shard's clients and times their reconnects, until the shard is sealed. */
final class Recoveries implements RecoveryListener {
    private final Failures.Counter breaks = new Failures.Counter();
    private final Failures.Counter retries = new Failures.Counter();

    private final Histogram micros = new Histogram(3);
    private final BooleanSupplier sealed;
    private final AtomicLong paused = new AtomicLong();
    private final AtomicLong gaveUp = new AtomicLong();

    private volatile @Nullable String lastFailure;
    private volatile @Nullable String hint;

    Recoveries(BooleanSupplier sealed) {
        this.sealed = sealed;
    }

    @Override
    public void cutOff(String cause) {
        if (!sealed.getAsBoolean()) {
            breaks.add(cause);
        }
    }

    @Override
    public synchronized void back(long nanosAway) {
        if (!sealed.getAsBoolean()) {
            micros.recordValue(nanosAway / 1000);
        }
    }

    @Override
    public void retried(String cause) {
        if (!sealed.getAsBoolean()) {
            retries.add(cause);
        }
    }

    @Override
    public void refused(String cause) {
        if (!sealed.getAsBoolean()) {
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
                breaks.total(), micros.getTotalCount(), gaveUp.get(), paused.get(), retries.total(), lastFailure, hint);
    }

    /** From each break until its client had reconnected. */
    synchronized Histogram micros() {
        return micros.copy();
    }
}
