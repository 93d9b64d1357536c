package dev.pushbench.gatling;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.RunResult;
import java.util.Optional;

/** Enters an audit in Gatling's statistics, where assertions find it. Gatling can only count entries and time them. */
record AuditEntries(String name, LatencyAssertions latency) {
    private static final int MOST_FAULTS = 1_000_000;

    AuditEntries(String name) {
        this(name, new LatencyAssertions(name + ": latency"));
    }

    String verdict() {
        return name + ": audit";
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
        Optional.ofNullable(run.latencyMs()).ifPresent(times -> latency.enter(times, log));
    }
}
