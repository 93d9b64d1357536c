package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What a run cost the server.
 *
 * @param command how the lab started it, less the class path; absent if it was already running
 * @param cores how many it could use
 * @param pinned whether it and the generator each had cores of their own
 * @param cpuCores mean CPU under load, where 1 is one busy core
 * @param cpuMicrosPerDelivery CPU during load and drain, over the messages received
 * @param residentBytes the most resident memory seen from the start of the load on
 * @param idleHeapBytes live heap after a full collection, with everyone connected and silent
 * @param heapBytes live heap after a full collection, after the load
 * @param directBytes direct buffers at that time
 * @param serviceTimeMs the server's own mean, from a publish's arrival to its write
 * @param eventLoopLagMs the server's own mean
 * @param jitMs time that its JIT compiler worked during load and drain; much of it means too short a warm-up
 * @param exit why it ended during the run
 * @param processes each one's part, where a target lists several
 */
public record ServerCost(
        @Nullable String command,
        @Nullable Integer cores,
        boolean pinned,
        @Nullable Double idleCpuCores,
        @Nullable Double cpuCores,
        @Nullable Double cpuMicrosPerDelivery,
        @Nullable Long idleResidentBytes,
        @Nullable Long residentBytes,
        @Nullable Long afterResidentBytes,
        @Nullable Long idleHeapBytes,
        @Nullable Long heapBytes,
        @Nullable Long directBytes,
        @Nullable Double messagesPerWrite,
        @Nullable Double serviceTimeMs,
        @Nullable Double eventLoopLagMs,
        @Nullable Double jitMs,
        @Nullable String exit,
        @Nullable List<ProcessCost> processes) {
    /** What {@code exit} says of a server whose memory gave out. */
    @API(status = INTERNAL)
    public static final String OUT_OF_MEMORY = "ran out of memory";
}
