package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Setbacks;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Recovery;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the breaks of a run's clients and times their return, until the run is sealed. */
final class Recoveries implements Setbacks {
    final Stage.Mishaps breaks = new Stage.Mishaps();
    final Stage.Mishaps retries = new Stage.Mishaps();

    private final Histogram micros = new Histogram(3);
    private final BooleanSupplier sealed;
    private final AtomicLong paused = new AtomicLong();
    private final AtomicLong gaveUp = new AtomicLong();

    /** Publisher and sequence number of each message that a client sent twice with no idempotency key. */
    private final Set<Long> resent = ConcurrentHashMap.newKeySet();

    private volatile boolean anyResent;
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

    /** What may explain that no message arrives, though nothing failed. */
    Optional<String> hint() {
        return Optional.ofNullable(hint);
    }

    void resent(int publisher, int sequence) {
        resent.add(key(publisher, sequence));
        anyResent = true;
    }

    /** Whether a second copy of the message may be the lab's own doing. */
    boolean wasResent(int publisher, int sequence) {
        return anyResent && resent.contains(key(publisher, sequence));
    }

    private static long key(int publisher, int sequence) {
        return ((long) publisher << Integer.SIZE) | sequence;
    }

    /** Whether any client is between two connections, and means to come back. */
    boolean awaitsAnyone() {
        return paused.get() > 0 || stillAway() > gaveUp.get();
    }

    /**
     * What fails the run, if anything does. A long poll that is back shows no sign of it until a message comes, so polls
     * that are away count only where messages are missing too.
     */
    Optional<String> trouble(boolean polls, boolean messagesMissing) {
        long away = polls && !messagesMissing ? gaveUp.get() : stillAway();
        if (away <= 0) {
            return Optional.empty();
        }
        String first = breaks.firstCause().orElse("");
        String last = lastFailure;
        return Optional.of(String.format(
                Locale.ROOT,
                "%,d %s: %s%s",
                away,
                polls
                        ? "clients' polls failed and got no answer afterwards"
                        : "connections broke and did not come back",
                first,
                last == null || last.equals(first) ? "" : "; at the last attempt, " + last));
    }

    synchronized long stillAway() {
        return breaks.count() - micros.getTotalCount();
    }

    synchronized Recovery summary() {
        return new Recovery(breaks.count(), micros.getTotalCount(), retries.count(), Latency.of(micros, stillAway()));
    }
}
