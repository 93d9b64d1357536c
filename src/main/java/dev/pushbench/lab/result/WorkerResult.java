package dev.pushbench.lab.result;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Objects;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part in a run. One in which a worker was lost or stalled has only the names and the clients.
 *
 * @param clients how many it has at any one time
 * @param generator its own load
 * @param clockErrorMicros the most by which its clock was off from the controller's, once corrected
 * @param localLatencyMs of the messages that it both sent and received, which rest on one clock
 * @param remoteLatencyMs of those that came from other workers
 * @param lost why it left the run; absent if it did not
 */
public record WorkerResult(
        String name,
        int clients,
        @Nullable GeneratorLoad generator,
        @Nullable Long clockErrorMicros,
        @Nullable Latency localLatencyMs,
        @Nullable Latency remoteLatencyMs,
        @Nullable String lost) {

    @API(status = INTERNAL)
    public WorkerResult withClockError(long micros) {
        return new WorkerResult(name, clients, generator, micros, localLatencyMs, remoteLatencyMs, lost);
    }

    /** The longest that work waited for one of its event loops under load, or that a publish was late. */
    public double longestPauseMs() {
        return generator == null
                ? 0
                : Stream.of(generator.loopLagMs(), generator.latenessMs())
                        .filter(Objects::nonNull)
                        .mapToDouble(Latency::max)
                        .max()
                        .orElse(0);
    }
}
