package dev.pushbench.lab.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run put its clients through.
 *
 * @param stormMs from the moment at which all clients were cut off until each healthy one had caught up; those that never
 *     did are its missing
 * @param path absent unless the run had a {@code packet-loss}
 */
public record Hardship(
        @Nullable Distance distance,
        List<BadClients> badClients,
        @Nullable Latency stormMs,
        @Nullable MeasuredPath path) {

    public Hardship(@Nullable Distance distance, List<BadClients> badClients, @Nullable Latency stormMs) {
        this(distance, badClients, stormMs, null);
    }
}
