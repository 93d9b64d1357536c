package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One group of a run, or those of its clients that are on one transport. Bad clients are left out of its figures.
 *
 * @param transport all that it has, as in {@code ws+long-poll}
 * @param clients how many are there at any one time
 * @param joined how many took another's place during the load
 * @param doubts absent if there are none
 * @param transports absent unless it has several
 */
public record GroupResult(
        String name,
        String scenario,
        String transport,
        int clients,
        int joined,
        Objective objective,
        Verdict verdict,
        List<String> reasons,
        Delivery delivery,
        @Nullable Latency latencyMs,
        @Nullable List<Doubt> doubts,
        @Nullable List<GroupResult> transports) {

    /** The parts that were each held to the objective. */
    public List<GroupResult> judged() {
        return transports == null ? List.of(this) : transports;
    }

    /** Whether its latencies are only upper bounds of the server's. */
    @JsonIgnore
    public boolean isDoubted() {
        return doubts != null;
    }

    /** Whether one of the run's reasons is about this group. */
    public boolean gave(String reason) {
        return reason.startsWith(name + ": ");
    }

    /** Its latency as a multiple of the tightest limit. Faults beyond the objective count for more than any latency. */
    public double strain() {
        if (!objective.faults(delivery).isEmpty()) {
            long faults = Stream.of(Fault.values())
                    .mapToLong(fault -> fault.count(delivery))
                    .sum();
            return 1e12 * (1 + (double) faults / (double) Math.max(1, delivery.expected()));
        }
        if (latencyMs == null) {
            return 0;
        }
        Histogram micros = latencyMs.decode();
        return objective.eachLatency().stream()
                .mapToDouble(one -> one.measure(micros) / one.limitMs())
                .max()
                .orElseThrow();
    }
}
