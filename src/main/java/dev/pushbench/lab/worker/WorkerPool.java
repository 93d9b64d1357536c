package dev.pushbench.lab.worker;

import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.ProcessLimits;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.targetfile.Addresses;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.apiguardian.api.API;

/** A plan's workers. Once one of them is lost, all that is asked of them fails with its name. */
@API(status = INTERNAL)
public final class WorkerPool implements AutoCloseable {
    private static final Duration FORK_WAIT = Duration.ofSeconds(60);

    private static final int AT_A_TIME = 8;

    final List<WorkerLink> links;

    private final List<Process> forked;
    private final ExecutorService threads = newThreads();

    /** Completes with the first worker that is lost. */
    private final CompletableFuture<Loss> loss = new CompletableFuture<>();

    /** Each ends a wait for answers. */
    private final Set<Runnable> waits = ConcurrentHashMap.newKeySet();

    record Loss(WorkerLink worker, String cause) {
        LabException failure() {
            return new LabException("worker " + worker.name() + " was lost: " + cause);
        }
    }

    WorkerPool(List<WorkerLink> links, List<Process> forked) {
        this.links = links;
        this.forked = forked;
    }

    private static ExecutorService newThreads() {
        return Executors.newCachedThreadPool(new DefaultThreadFactory("lab-workers", true));
    }

    /** Joins the workers that the settings name. */
    public static WorkerPool join(Settings settings) {
        List<String> addresses = Workers.of(settings).orElseThrow().addresses();
        SSLContext tls = settings.find(Setting.WORKER_KEYS)
                .map(folder -> WorkerKeys.CONTROLLER.context(Options.path(Setting.WORKER_KEYS.key(), folder)))
                .orElse(null);
        Duration wait = settings.time(Setting.WORKER_WAIT);
        return new WorkerPool(
                joinAll(
                        addresses.size(),
                        index -> ChannelLink.join(
                                addresses.get(index),
                                Workers.address(addresses.get(index)),
                                tls,
                                wait,
                                Version.full())),
                List.of());
    }

    /** Starts so many, which divide the cores among them and log to the folder. */
    public static WorkerPool fork(int count, int cores, Path folder) {
        List<Process> forked = new ArrayList<>();
        try {
            for (int index = 0; index < count; index++) {
                forked.add(WorkerProcess.fork(count, Math.max(1, cores / count), folder.resolve(logName(index))));
            }
            return new WorkerPool(joinAll(count, index -> joinForked(index, forked.get(index), folder)), forked);
        } catch (RuntimeException e) {
            forked.forEach(Process::destroyForcibly);
            throw e;
        }
    }

    private static String logName(int index) {
        return "worker-" + (index + 1) + ".log";
    }

    private static WorkerLink joinForked(int index, Process process, Path folder) {
        String name = String.valueOf(index + 1);
        String address = WorkerProcess.address(process)
                .orElseThrow(() ->
                        new LabException("worker " + name + " did not start; see " + folder.resolve(logName(index))));
        return ChannelLink.join(name, Workers.address(address), null, FORK_WAIT, Version.full());
    }

    private static List<WorkerLink> joinAll(int count, IntFunction<WorkerLink> join) {
        ExecutorService joiners = newThreads();
        List<CompletableFuture<WorkerLink>> joining = IntStream.range(0, count)
                .mapToObj(index -> CompletableFuture.supplyAsync(() -> join.apply(index), joiners))
                .toList();
        joiners.shutdown();
        try {
            return joining.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            joining.forEach(link -> link.thenAccept(WorkerLink::close));
            throw new LabException(LabException.describe(e), e);
        }
    }

    /** Those of the worker that has the least of each. Workers on one host share its ports. */
    public ProcessLimits limits(Settings settings) {
        List<String> hosts = links.stream()
                .map(link -> link.isLocal() ? "" : Workers.address(link.name()).getHostString())
                .toList();
        List<ProcessLimits> all = askAll(new Request.Limits(settings));
        return IntStream.range(0, all.size())
                .mapToObj(index -> new ProcessLimits(
                        all.get(index).files(),
                        all.get(index).ports() / Collections.frequency(hosts, hosts.get(index)),
                        all.get(index).heapBytes()))
                .reduce(ProcessLimits::least)
                .orElseThrow();
    }

    /** How long the JIT compilers of a worker have worked so far, on average. */
    public long compilingMillis() {
        return askAll(new Request.CompilingMillis()).stream().reduce(0L, Long::sum) / links.size();
    }

    /** Fails if a worker would take the server's address for one of its own machine. */
    public void requireReach(Server server) {
        InetAddress address = Addresses.socketAddress(server.url()).getAddress();
        if (address != null && address.isLoopbackAddress() && !links.stream().allMatch(WorkerLink::isLocal)) {
            throw new LabException(
                    "the server is at " + server.url()
                            + ", which for a worker is its own machine; start the server yourself, and give an address that workers reach");
        }
    }

    /** A run whose clients are on the workers. The loops are for its pinger. */
    public Run run(RunSpec spec, Server server, Loops loops, boolean measured) {
        return new Run(
                spec,
                server,
                loops,
                measured,
                (site, keys) -> new WorkerShards(this, spec, server, site.name(), keys, measured));
    }

    <A> List<A> askAll(Request<A> request) {
        return askEach(index -> request);
    }

    /** Asks all at once, each by its index. */
    <A> List<A> askEach(IntFunction<Request<A>> request) {
        return await(0, links.size(), index -> links.get(index).ask(request.apply(index)));
    }

    /** Asks a few at a time, for a request or answers that all together could fill the memory. */
    <A> void inTurn(Request<A> request, ObjIntConsumer<A> take) {
        for (int first = 0; first < links.size(); first += AT_A_TIME) {
            List<A> answers = await(
                    first,
                    Math.min(links.size(), first + AT_A_TIME),
                    index -> links.get(index).ask(request));
            for (int i = 0; i < answers.size(); i++) {
                take.accept(answers.get(i), first + i);
            }
        }
    }

    /** Has a thread for each worker do work that blocks. */
    <A> List<A> withEach(Function<WorkerLink, A> work) {
        return await(
                0, links.size(), index -> CompletableFuture.supplyAsync(() -> work.apply(links.get(index)), threads));
    }

    private <A> List<A> await(int from, int to, IntFunction<CompletableFuture<A>> start) {
        requireWhole();
        List<CompletableFuture<A>> answers = IntStream.range(from, to)
                .mapToObj(index -> start.apply(index).whenComplete((answer, failure) -> {
                    if (failure != null) {
                        lose(links.get(index), LabException.describe(failure));
                    }
                }))
                .toList();
        CompletableFuture<Void> all = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        Runnable endWait = () -> all.complete(null);
        waits.add(endWait);
        if (!loss.isDone()) {
            all.exceptionally(lost -> null).join();
        }
        waits.remove(endWait);
        requireWhole();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private void lose(WorkerLink worker, String cause) {
        loss.complete(new Loss(worker, cause));
        waits.forEach(Runnable::run);
    }

    void requireWhole() {
        links.forEach(link -> link.departure().ifPresent(cause -> lose(link, cause)));
        if (loss.isDone()) {
            throw loss.join().failure();
        }
    }

    Optional<Loss> loss() {
        return loss.isDone() ? Optional.of(loss.join()) : Optional.empty();
    }

    public boolean hasLostOne() {
        return loss.isDone();
    }

    /** Workers that it did not start stay, and stop their load. */
    @Override
    public synchronized void close() {
        if (threads.isShutdown()) {
            return;
        }
        CompletableFuture.allOf(links.stream()
                        .map(link -> CompletableFuture.runAsync(link::close, threads))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        threads.shutdown();
        forked.forEach(Process::destroyForcibly);
        forked.forEach(process -> process.onExit().join());
    }
}
