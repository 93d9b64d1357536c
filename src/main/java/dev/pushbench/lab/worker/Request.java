package dev.pushbench.lab.worker;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.run.OwnProcess;
import dev.pushbench.lab.run.RunKeys;
import dev.pushbench.lab.run.ShardGroup;
import dev.pushbench.lab.run.ShardStep;
import dev.pushbench.lab.shard.Interim;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.shard.ShardResult;
import dev.pushbench.lab.shard.Times;
import dev.pushbench.lab.target.ProcessLimits;
import dev.pushbench.lab.targetfile.PortableTarget;
import dev.pushbench.lab.workload.Slice;
import dev.pushbench.lab.workload.TopologySummary;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a controller asks of a worker, and the type of the answer. Times are on the worker's {@link System#nanoTime} clock. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
sealed interface Request<A> {
    /** Carries it out. */
    A answer(WorkerRuns runs);

    /** The first request. Its fields and the version in its answer never change, so that any two versions can tell. */
    record Hello(String version) implements Request<Greeting> {
        @Override
        public Greeting answer(WorkerRuns runs) {
            return new Greeting(Version.full(), ClockOffset.idOfThisClock());
        }
    }

    record Greeting(String version, String clock) {}

    record Limits(Settings settings) implements Request<ProcessLimits> {
        @Override
        public ProcessLimits answer(WorkerRuns runs) {
            return ProcessLimits.ofThisProcess(settings);
        }
    }

    record Now() implements Request<Long> {
        @Override
        public Long answer(WorkerRuns runs) {
            return System.nanoTime();
        }
    }

    record CompilingMillis() implements Request<Long> {
        @Override
        public Long answer(WorkerRuns runs) {
            return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        }
    }

    record CollectGarbage(String run) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> prepared.shard.pausedBy(OwnProcess::collectGarbage));
        }
    }

    /** Only once its loops have caught up. */
    record LongestStall(String run) implements Request<Duration> {
        @Override
        public Duration answer(WorkerRuns runs) {
            return runs.get(run).shard.longestStall();
        }
    }

    /** Makes the users of a slice. The run's name is also what its topics begin with. */
    record Prepare(
            String run,
            Slice slice,
            Settings settings,
            int repeat,
            RunKeys keys,
            PortableTarget target,
            boolean measured)
            implements Request<TopologySummary> {
        @Override
        public TopologySummary answer(WorkerRuns runs) {
            return runs.prepare(this);
        }
    }

    record LetIn(String run) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> prepared.letIn(System.nanoTime()));
        }
    }

    record Status(String run) implements Request<Standing> {
        @Override
        public Standing answer(WorkerRuns runs) {
            return runs.get(run).standing();
        }
    }

    record Standing(
            Progress progress,
            long cpuNanos,
            long longestMicros,
            long awaitingProbe,
            Set<Integer> topicsToProbe,
            boolean awaitsUnscheduled,
            boolean awaitsReplies) {
        Standing plus(Standing other) {
            return new Standing(
                    progress.plus(other.progress),
                    cpuNanos + other.cpuNanos,
                    Math.max(longestMicros, other.longestMicros),
                    awaitingProbe + other.awaitingProbe,
                    Stream.concat(topicsToProbe.stream(), other.topicsToProbe.stream())
                            .collect(Collectors.toSet()),
                    awaitsUnscheduled || other.awaitsUnscheduled,
                    awaitsReplies || other.awaitsReplies);
        }
    }

    record Probe(String run, Set<Integer> topics) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> prepared.shard.probe(topics));
        }
    }

    /** The time of day is the controller's at that start. */
    record Schedule(String run, long startNanos, Instant timeOfDay) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> {
                prepared.shard.setClock(timeOfDay, startNanos);
                prepared.shard.scheduleLoad(startNanos);
            });
        }
    }

    record Start(String run, long startNanos) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> prepared.start(startNanos));
        }
    }

    record DueBy(String run, long nanoTime) implements Request<Long> {
        @Override
        public Long answer(WorkerRuns runs) {
            return runs.get(run).shard.messagesDueBy(nanoTime);
        }
    }

    record RecentLatency(String run) implements Request<Times> {
        @Override
        public Times answer(WorkerRuns runs) {
            return Times.of(runs.get(run).shard.recentLatency(), 0);
        }
    }

    record SoFar(String run) implements Request<Interim> {
        @Override
        public Interim answer(WorkerRuns runs) {
            return runs.get(run).shard.interim();
        }
    }

    record Take(String run, ShardStep step) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.act(run, prepared -> step.take(prepared.shard));
        }
    }

    record Report(String run) implements Request<Published> {
        @Override
        public Published answer(WorkerRuns runs) {
            return runs.get(run).shard.published();
        }
    }

    record Settle(String run, Published all) implements Request<Settled> {
        @Override
        public Settled answer(WorkerRuns runs) {
            return runs.get(run).settle(all);
        }
    }

    /** The CPU is that of the load phase. */
    record Settled(
            ShardResult result,
            int threads,
            ShardGroup.Heap heap,
            @Nullable Double cpuCores) {}

    record End(String run) implements Request<Boolean> {
        @Override
        public Boolean answer(WorkerRuns runs) {
            return runs.end(run);
        }
    }
}
