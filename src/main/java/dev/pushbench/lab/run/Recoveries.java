package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Setbacks;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Recovery;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/** Counts the breaks of a run's clients and times their return, until the run is sealed. */
final class Recoveries implements Setbacks {
    final Stage.Mishaps breaks = new Stage.Mishaps();
    final Stage.Mishaps retries = new Stage.Mishaps();

    private final Histogram micros = new Histogram(3);
    private final BooleanSupplier sealed;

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

    synchronized long stillAway() {
        return breaks.count() - micros.getTotalCount();
    }

    synchronized Recovery summary() {
        return new Recovery(breaks.count(), micros.getTotalCount(), retries.count(), Latency.of(micros, stillAway()));
    }
}
