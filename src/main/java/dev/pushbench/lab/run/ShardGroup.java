package dev.pushbench.lab.run;

import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.shard.VirtualUser;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** The shards of a run, seen as one. */
final class ShardGroup {
    /** Gives the load's start on the {@link System#nanoTime} clock, if it comes. */
    final CompletableFuture<Long> loadStart = new CompletableFuture<>();

    private final List<Shard> shards;
    private volatile boolean drained;

    ShardGroup(List<Shard> shards) {
        this.shards = shards;
    }

    VirtualUser user(int number) {
        return shards.stream()
                .flatMap(shard -> shard.user(number).stream())
                .findFirst()
                .orElseThrow();
    }

    Progress progress() {
        return merged(Shard::progress, Progress::plus);
    }

    Interim interim() {
        return merged(Shard::interim, Interim::plus);
    }

    long awaitingProbe() {
        return shards.stream().flatMapToInt(Shard::awaitingProbe).count();
    }

    void probeWhereNeeded() {
        Set<Integer> topics =
                shards.stream().flatMapToInt(Shard::awaitingProbe).boxed().collect(Collectors.toSet());
        each(shard -> shard.probe(topics));
    }

    void startLoad(long startNanos) {
        each(shard -> shard.scheduleLoad(startNanos));
        each(shard -> shard.startLoad(startNanos));
        loadStart.complete(startNanos);
    }

    /** The latencies since the last call, in microseconds. */
    Histogram recentLatency() {
        return merged(Shard::recentLatency, (sum, more) -> {
            sum.add(more);
            return sum;
        });
    }

    Duration longestLatency() {
        return merged(Shard::longestLatency, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    boolean awaitsUnscheduled() {
        return shards.stream().anyMatch(Shard::awaitsUnscheduled);
    }

    boolean awaitsReplies() {
        return shards.stream().anyMatch(Shard::awaitsReplies);
    }

    void endDrain() {
        drained = true;
        each(Shard::endDrain);
    }

    boolean isDrained() {
        return drained;
    }

    /** Only once the shards are sealed. */
    ShardResult audit() {
        Published all = merged(Shard::published, Published::plus);
        return merged(shard -> shard.settle(all), ShardResult::plus);
    }

    void each(Consumer<Shard> step) {
        shards.forEach(step);
    }

    private <T> T merged(Function<Shard, T> part, BinaryOperator<T> plus) {
        return shards.stream().map(part).reduce(plus).orElseThrow();
    }
}
