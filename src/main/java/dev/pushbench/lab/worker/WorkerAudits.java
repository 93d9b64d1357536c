package dev.pushbench.lab.worker;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.run.ShardGroup;
import dev.pushbench.lab.shard.ShardResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Merges what the workers settled, and keeps each one's own load and clock. */
final class WorkerAudits {
    private final List<WorkerResult> workers = new ArrayList<>();
    private final List<ClockErrors.Evidence> clocks = new ArrayList<>();
    private @Nullable ShardResult merged;
    private ShardGroup.Heap heap = new ShardGroup.Heap(0, 0);
    private int threads;

    void add(String name, int clients, long clockBoundNanos, Request.Settled settled) {
        ShardResult result = settled.result();
        ShardResult.Generator own = result.generator();
        Histogram remote = result.remote().latency().micros();
        Histogram local = result.messages().latency().micros();
        local.subtract(remote);
        merged = merged == null ? result : merged.plus(result);
        heap = heap.plus(settled.heap());
        threads += settled.threads();
        clocks.add(ClockErrors.Evidence.of(
                (clockBoundNanos + 999) / 1000, local, remote, result.remote().mostEarlyMicros()));
        workers.add(new WorkerResult(
                name,
                clients,
                new GeneratorLoad(
                        settled.threads(),
                        settled.cpuCores(),
                        own.lateness().latency(),
                        own.loopLag().latency(),
                        settled.heap().after(),
                        null,
                        null,
                        settled.heap().perClient(clients)),
                null,
                Latency.of(local, 0),
                Latency.of(remote, 0),
                null));
    }

    /** {@code alike} is whether all the run's messages are one kind of traffic. */
    ShardGroup.Outcome outcome(boolean alike, UnaryOperator<String> hide) {
        List<Long> errors = ClockErrors.of(clocks, alike);
        return new ShardGroup.Outcome(
                requireNonNull(merged),
                threads,
                heap,
                IntStream.range(0, workers.size())
                        .mapToObj(index -> workers.get(index).withClockError(errors.get(index)))
                        .toList(),
                ClockErrors.ofLatency(clocks, errors) / 1000.0,
                hide);
    }
}
