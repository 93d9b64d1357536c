package dev.pushbench.lab.worker;

import dev.pushbench.lab.client.ClientOptions;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.client.Site;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.run.OwnProcess;
import dev.pushbench.lab.run.ShardGroup;
import dev.pushbench.lab.shard.EventListener;
import dev.pushbench.lab.shard.Published;
import dev.pushbench.lab.shard.Shard;
import dev.pushbench.lab.shard.VirtualUser;
import dev.pushbench.lab.target.CompilerThreads;
import dev.pushbench.lab.workload.Group;
import dev.pushbench.lab.workload.Slice;
import dev.pushbench.lab.workload.Topology;
import dev.pushbench.lab.workload.TopologySummary;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run's slice on a worker, whose users it lets in and takes through their steps. */
final class WorkerRun {
    private static final long LEAVING_SECONDS = 30;

    final Shard shard;
    final TopologySummary summary;

    private final Slice slice;
    private final boolean measured;
    private final int threads;
    private final long heapBefore;
    private final Path certificates;
    private final List<Crowd> crowds;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-arrivals", true));
    private volatile boolean started;
    private volatile @Nullable Double cpuCores;

    private record Crowd(Group.Arrivals arrivals, List<VirtualUser> users) {}

    WorkerRun(Request.Prepare order, Loops loops) throws IOException {
        RunSpec spec = new RunSpec(order.settings(), "", order.repeat(), 1);
        this.slice = order.slice();
        this.measured = order.measured();
        if (measured) {
            CompilerThreads.yieldToClients();
        }
        this.threads = loops.all().size();
        this.heapBefore = spec.clients() >= ShardGroup.Heap.FEWEST_CLIENTS ? OwnProcess.heapBetweenRuns() : 0;
        Topology topology = Topology.of(spec, slice);
        this.certificates = Files.createTempFile("pushbench-authorities", ".pem");
        try {
            Site site = new Site(
                            order.target().open(certificates),
                            order.target().variables(),
                            ClientOptions.of(spec.settings()))
                    .named(order.run());
            this.shard = new Shard(topology, site, order.keys().parts(spec), null, loops, EventListener.NOBODY);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(certificates);
            throw e;
        }
        this.summary = topology.summary();
        this.crowds = topology.groups().stream()
                .map(group -> new Crowd(
                        group.arrivals(),
                        group.participants().stream()
                                .map(one -> shard.user(one.number()).orElseThrow())
                                .toList()))
                .toList();
    }

    /** The first of each group comes at that time. */
    void letIn(long nanoTime) {
        crowds.forEach(crowd -> at(nanoTime, () -> letIn(crowd, 0, nanoTime)));
    }

    private void letIn(Crowd crowd, int first, long fromNanos) {
        for (int place = first; place < crowd.users.size(); place++) {
            long due = fromNanos
                    + crowd.arrivals.of(place, crowd.users.size(), slice).toNanos();
            if (due - System.nanoTime() > 0) {
                int next = place;
                at(due, () -> letIn(crowd, next, fromNanos));
                return;
            }
            VirtualUser user = crowd.users.get(place);
            user.connect()
                    .exceptionally(countedByTheShard -> null)
                    .thenCompose(next -> user.publish())
                    .thenRun(user::stay);
        }
    }

    private void at(long nanoTime, Runnable task) {
        timer.schedule(task, nanoTime - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    void start(long startNanos) {
        started = true;
        shard.startLoad(startNanos);
        at(startNanos, () -> {
            long from = System.nanoTime();
            long cpu = OwnProcess.cpuNanos();
            at(
                    startNanos + summary.load().toNanos(),
                    () -> cpuCores = Math.round(1e3
                                    * (double) (OwnProcess.cpuNanos() - cpu)
                                    / (double) Math.max(1, System.nanoTime() - from))
                            / 1e3);
        });
        if (summary.startsEmpty()) {
            letIn(startNanos);
        }
    }

    Request.Standing standing() {
        // Under load, walking through the subscribers or copying a histogram would take from the clients.
        return new Request.Standing(
                shard.progress(),
                OwnProcess.cpuNanos(),
                cpuCores == null ? 0 : shard.longestLatency().toNanos() / 1000,
                started ? 0 : shard.awaitingProbe(),
                started ? Set.of() : shard.sharedTopicsToProbe(),
                shard.awaitsUnscheduled(),
                shard.awaitsReplies());
    }

    Request.Settled settle(Published all) {
        ShardGroup.Heap heap = new ShardGroup.Heap(heapBefore, measured ? OwnProcess.collectGarbage() : 0);
        return new Request.Settled(shard.settle(all), threads, heap, cpuCores);
    }

    /** Stops the load, and returns once the users have left. */
    void end() {
        timer.shutdownNow();
        shard.endDrain();
        shard.end();
        CompletableFuture.allOf(crowds.stream()
                        .flatMap(crowd -> crowd.users.stream())
                        .map(VirtualUser::leave)
                        .toArray(CompletableFuture<?>[]::new))
                .exceptionally(neverIn -> null)
                .completeOnTimeout(null, LEAVING_SECONDS, TimeUnit.SECONDS)
                .join();
        certificates.toFile().delete();
    }
}
