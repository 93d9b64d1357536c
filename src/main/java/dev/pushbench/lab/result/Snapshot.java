package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Map;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A run that is under way, at one moment. It is shown and never stored, and the audit may still correct it.
 *
 * @param seconds from the start of the run
 * @param clients those that have connected and not left
 * @param recent what holds for the time since the snapshot before
 * @param p99Ms of all arrivals so far
 * @param faults where a message is lost if a later one has come without it
 * @param brokenConnections those that have yet to come back
 * @param groups empty unless the run reports any
 */
@API(status = INTERNAL)
public record Snapshot(
        String id,
        String scenario,
        String target,
        String transport,
        String phase,
        double seconds,
        long clients,
        long deliveries,
        Recent recent,
        @Nullable Double p99Ms,
        Map<Fault, Long> faults,
        long failedConnects,
        long failedPublishes,
        long brokenConnections,
        List<Group> groups) {
    /** One group on one transport, from the start of the run. */
    public record Group(
            String name, @Nullable Double p50Ms, @Nullable Double p99Ms, Map<Fault, Long> faults) {}

    /** A figure is absent if nothing arrived, or if the server's process is not known. */
    public record Recent(
            double deliveriesPerSecond,
            @Nullable Double p50Ms,
            @Nullable Double p99Ms,
            @Nullable Double cpuCores,
            @Nullable Long residentBytes) {}

    /** A message that is missing may still come, so it is not yet called lost. */
    public static String label(Fault fault) {
        return fault == Fault.LOST ? "missing" : fault.label();
    }
}
