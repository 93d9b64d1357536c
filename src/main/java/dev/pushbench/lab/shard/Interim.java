package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Fault;
import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;

/**
 * What one or more shards have seen of a run that is under way.
 *
 * @param latency of every arrival so far, in microseconds
 */
@API(status = INTERNAL)
public record Interim(long clients, Map<Fault, Long> faults, Histogram latency) {
    public Interim plus(Interim other) {
        Map<Fault, Long> allFaults = new EnumMap<>(faults);
        other.faults.forEach((fault, count) -> allFaults.merge(fault, count, Long::sum));
        Histogram allLatency = latency.copy();
        allLatency.add(other.latency);
        return new Interim(clients + other.clients, allFaults, allLatency);
    }
}
