package dev.pushbench.gatling;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Enters an audit in Gatling's statistics, where assertions find it. Gatling can only count entries and time them. */
record AuditEntries(String name) {
    static final int MOST_FAULTS = 1_000_000;
    static final int MOST_LATENCIES = 20_000;

    String verdict() {
        return name + ": audit";
    }

    String latency() {
        return name + ": latency";
    }

    String of(Fault fault) {
        return name + ": " + fault.label();
    }

    /** An audit of nothing gets no figures, so that no assertion on them can pass. */
    void enter(RunResult run, Optional<String> objection, Step.Log log) {
        log.add(verdict(), 0, objection.orElse(null));
        Delivery delivery = run.delivery();
        if (delivery == null || delivery.expected() == 0) {
            return;
        }
        for (Fault fault : Fault.values()) {
            log.addApart(of(fault), 0, false);
            for (long left = Math.min(fault.count(delivery), MOST_FAULTS); left > 0; left--) {
                log.addApart(of(fault), 0, true);
            }
        }
        Latency latency = run.latencyMs();
        if (latency != null) {
            enterLatencies(latency.decode(), log);
        }
    }

    /** All of them if they are few, and else those at even steps of rank, from the least to the greatest. */
    private void enterLatencies(Histogram micros, Step.Log log) {
        long all = micros.getTotalCount();
        long wanted = Math.min(all, MOST_LATENCIES);
        long entered = 0;
        for (HistogramIterationValue bucket : micros.recordedValues()) {
            int millis = (int) Math.round(bucket.getValueIteratedTo() / 1000.0);
            while (entered < wanted
                    && entered * (all - 1) / Math.max(1, wanted - 1) < bucket.getTotalCountToThisValue()) {
                log.addApart(latency(), millis, false);
                entered++;
            }
        }
    }
}
