package dev.pushbench.lab.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.WorkerResult;
import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The shards of a run, seen as one, in this process or on workers. Times are on this process's {@link System#nanoTime}
 * clock. Once a worker is lost, every call that asks the workers fails with the cause.
 */
@API(status = INTERNAL)
public abstract class ShardGroup {
    /** Gives the load's start, if it comes. */
    final CompletableFuture<Long> loadStart = new CompletableFuture<>();

    private volatile boolean drained;

    /**
     * What the shards measured.
     *
     * @param workers empty if the shards are in this process
     * @param clockErrorMs by how much a latency may be off for the workers' clocks
     * @param hide takes secrets that the shards did not know out of a text
     */
    public record Outcome(
            ShardResult merged,
            int threads,
            Heap heap,
            List<WorkerResult> workers,
            double clockErrorMs,
            UnaryOperator<String> hide) {}

    /** The generator's live heap in bytes, before the run had clients and after its load; 0 if it was not measured. */
    public record Heap(long before, long after) {
        /** With fewer, what a run needs anyway outweighs them. */
        public static final int FEWEST_CLIENTS = 1000;

        public Heap plus(Heap other) {
            return new Heap(before + other.before, after + other.after);
        }

        public @Nullable Long perClient(int clients) {
            return before == 0 || after <= before || clients < FEWEST_CLIENTS ? null : (after - before) / clients;
        }
    }

    protected abstract TopologySummary topology();

    /** Those of that group, if this process is to drive them. */
    protected List<Member> members(String group) {
        return List.of();
    }

    /** Likewise those that the plan counts, or the others. */
    protected List<Member> members(boolean clients) {
        return List.of();
    }

    /** How each of those groups comes, by its name. */
    protected Map<String, Group.Arrivals> arrivals() {
        return Map.of();
    }

    /** Has those connect whom no driver here lets in. */
    protected void letUsersIn() {}

    /** It may be a few milliseconds old. */
    protected abstract Progress progress();

    protected Progress freshProgress() {
        return progress();
    }

    /** That of the generator's processes, as of the last progress. */
    protected abstract long cpuNanos();

    protected abstract void collectGarbage();

    protected abstract Interim interim();

    protected abstract long awaitingProbe();

    protected abstract void probeWhereNeeded();

    /** How long ahead all shards must be told of the load's start. */
    protected Duration reachTime() {
        return Duration.ZERO;
    }

    /** For what must not take from that time. */
    protected void beforeLoad() {}

    final void startLoad(long startNanos) {
        beginLoad(startNanos);
        loadStart.complete(startNanos);
    }

    protected abstract void beginLoad(long startNanos);

    protected abstract long messagesDueBy(long nanoTime);

    /** The latencies since the last call, in microseconds. */
    protected abstract Histogram recentLatency();

    protected abstract Duration longestLatency();

    protected abstract boolean awaitsUnscheduled();

    protected abstract boolean awaitsReplies();

    protected abstract void tell(ShardStep step);

    final void endDrain() {
        drained = true;
        tell(ShardStep.END_DRAIN);
    }

    final boolean isDrained() {
        return drained;
    }

    /** Only once the shards are sealed. */
    protected abstract Outcome audit();

    /** Fails if a worker is known to be lost. */
    protected void requireWhole() {}

    protected boolean hasLostAWorker() {
        return false;
    }

    /** With no figures. */
    protected List<WorkerResult> workers() {
        return List.of();
    }

    /** Names a worker whose clients waited so long for it that the run says nothing of the server. Only once sealed. */
    protected Optional<String> stall() {
        return Optional.empty();
    }

    protected String hide(String text) {
        return text;
    }

    /** Lets the users go, whether or not the run came to its audit. */
    protected abstract void end();
}
