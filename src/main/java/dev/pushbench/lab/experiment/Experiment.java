package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.live.LiveProcess;
import dev.pushbench.lab.netns.PacketPath;
import dev.pushbench.lab.netns.Unshare;
import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.Progress;
import dev.pushbench.lab.report.console.Summary;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Results;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.SetUp;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A plan being carried out. A simulation takes its {@link #batch}, and begins and records each run through it. */
public final class Experiment implements RunHost {
    private static final String INTERRUPTED = "it was interrupted";

    private final Plan plan;
    private final TargetRegistry registry;
    private final Options options;
    private final ResultStore store;
    private final Progress progress;
    private final List<RunSpec> batch;

    /** Whether another JVM holds the result, and has this one make a step of its search, or its runs in a namespace. */
    private final boolean isStep;

    /** Null for a step. */
    private final @Nullable FolderLock lock;

    /** Held while a step's JVM may write to the result. */
    private final Object stepping = new Object();

    private volatile @Nullable ServerLifecycle servers;
    private volatile @Nullable LiveProcess live;
    private volatile List<Duration> expectedTimes = List.of();
    private volatile @Nullable Path report;
    private volatile boolean reportTried;
    private volatile boolean closed;

    /** A result, and why it fails the build if it does. */
    public record Finding(String subject, Optional<String> objection) {}

    private Experiment(
            Plan plan,
            TargetRegistry registry,
            Options options,
            ResultStore store,
            Progress progress,
            List<RunSpec> batch,
            @Nullable FolderLock lock) {
        this.plan = plan;
        this.registry = registry;
        this.options = options;
        this.store = store;
        this.progress = progress;
        this.batch = batch;
        this.lock = lock;
        this.isStep = lock == null;
    }

    /** Checks the plan, and opens or resumes its result. */
    public static Experiment open(Options options, Progress progress) {
        // The JVM outside has given the notices.
        Consumer<String> notices = Unshare.startedThisJvm() ? notice -> {} : progress::line;
        return Notices.sentTo(notices, () -> read(options, progress, notices));
    }

    private static Experiment read(Options options, Progress progress, Consumer<String> notices) {
        FittedPlan fitted = FittedPlan.of(options, notices);
        Plan plan = fitted.plan();
        TargetRegistry registry = fitted.registry();
        SearchStep step = SearchStep.ofThisJvm().orElse(null);
        if (step != null) {
            RunSpec spec = new PlannedSearch(plan.runs().get(step.search())).step(step.clients(), step.attempt());
            ResultStore store = ResultStore.join(options.out().orElseThrow(), plan.info());
            return new Experiment(plan, registry, options, store, progress, List.of(spec), null);
        }
        if (Unshare.startedThisJvm()) {
            ResultStore store = ResultStore.join(options.out().orElseThrow(), plan.info());
            return new Experiment(plan, registry, options, store, progress, runsLeft(plan, store), null);
        }
        Path folder = options.out()
                .orElseGet(() -> ResultStore.newFolder(plan.name()))
                .toAbsolutePath()
                .normalize();
        FolderLock lock = FolderLock.acquire(folder, progress::line);
        try {
            ResultStore store = ResultStore.open(folder, plan.info(), CommandLines.of(options), progress::line);
            List<RunSpec> batch =
                    plan.isSearch() || PacketLoss.isInAny(plan.cells()) ? List.of() : runsLeft(plan, store);
            return new Experiment(plan, registry, options, store, progress, batch, lock);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static List<RunSpec> runsLeft(Plan plan, ResultStore store) {
        return plan.runs().stream()
                .filter(spec -> store.find(spec.id()).isEmpty())
                .toList();
    }

    /** The runs for this JVM to make. A search has none, since each of its steps gets a JVM, and so does a plan with packet loss. */
    public List<RunSpec> batch() {
        return batch;
    }

    /** If not, {@link #start} says why. */
    @API(status = INTERNAL)
    public boolean fitsThisMachine() {
        try {
            Preflight.here(plan.settings()).require(plan);
            return true;
        } catch (LabException obstacle) {
            return false;
        }
    }

    /** Gets the first server ready, or has other JVMs make all the runs. A failure is stored in the result too. */
    public void start() {
        try {
            Preflight machine = isStep ? Preflight.here(plan.settings()) : Preflight.asked(plan.settings());
            machine.require(plan);
            if (!isStep) {
                Preflight.quotaWarning(store.result().machine()).ifPresent(progress::line);
                registry.all().forEach(target -> SetUp.install(target, store.folder(), progress::line));
                options.livePort().ifPresent(this::goLive);
            } else {
                progress.tell(new StepFile(store.folder())::write);
            }
            if (plan.isSearch() && !isStep) {
                search(machine);
            } else if (!isStep && PacketLoss.isInAny(plan.cells())) {
                forkIntoNamespace();
            } else if (!batch.isEmpty()) {
                int done = plan.isSearch() ? 0 : store.result().runs().size();
                expectedTimes = new ServerSchedule(batch, registry).expectedTimes();
                progress.begin(plan.name(), batch.size() + done, done, false, expectedFrom(0), store.folder());
                ServerLifecycle opened = new ServerLifecycle(batch, registry, store.folder(), progress::status);
                servers = opened;
                opened.serverFor(batch.get(0));
            }
            progress.pause();
        } catch (LabException e) {
            save(result -> result.stoppedBy(LabException.describe(e)));
            throw e;
        }
    }

    private void goLive(int port) {
        LiveProcess started = LiveProcess.start(port);
        live = started;
        progress.tell(started::show);
        progress.line("Live charts: " + started.url() + " and Prometheus metrics: " + started.url() + "metrics");
    }

    /** The time for the runs of the batch, or the searches, from that one on. */
    private Duration expectedFrom(int index) {
        return expectedTimes.stream().skip(index).reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public Optional<Run> begin(RunSpec spec, Observer observer) {
        ServerLifecycle ready = requireNonNull(servers);
        try {
            Server server = ready.serverFor(spec);
            progress.expect(spec.expectedTime().plus(expectedFrom(batch.indexOf(spec) + 1)));
            progress.status(spec.id());
            Optional<PacketPath> path = PacketLoss.of(spec).map(ready::openPath);
            Run run = ready.generator()
                    .measured(spec, server, observer)
                    .following(store.result().runs());
            path.ifPresent(run::over);
            progress.watch(() -> snapshotOf(run));
            return Optional.of(run);
        } catch (LabException e) {
            if (ready.generator().hasLostAWorker()) {
                throw stoppedBy(LabException.describe(e));
            }
            record(Results.unmeasured(spec, LabException.describe(e)));
            return Optional.empty();
        }
    }

    private static Optional<Snapshot> snapshotOf(Run run) {
        try {
            return Optional.of(run.snapshot());
        } catch (LabException workerLost) {
            return Optional.empty();
        }
    }

    private LabException stoppedBy(String cause) {
        save(result -> result.stoppedBy(cause));
        return new LabException(cause);
    }

    /** A run that lost a worker stops the plan. */
    @Override
    public void record(RunResult measured) {
        RunResult run = LimitCheck.applied(plan.settings().objective(), measured);
        save(result -> result.withRun(run));
        if (!closed) {
            progress.finished(run);
        }
        if (run.lostAWorker()) {
            throw stoppedBy(requireNonNull(run.error()));
        }
        if (Backlog.isLeftBy(run, plan.settings().objective())) {
            requireNonNull(servers).stopServer();
        }
    }

    /** A run that an interruption broke must not be stored as a failure, or a resumed plan would keep it. */
    private synchronized void save(UnaryOperator<Result> change) {
        if (!closed) {
            store.update(change);
        }
    }

    private void search(Preflight machine) {
        List<RunSpec> searches = plan.runs();
        Set<SearchKey> done =
                store.result().capacities().stream().map(SearchKey::of).collect(Collectors.toSet());
        expectedTimes = searches.stream()
                .map(first -> done.contains(SearchKey.of(first))
                        ? Duration.ZERO
                        : new PlannedSearch(first).expectedTime(registry))
                .toList();
        progress.begin(plan.name(), searches.size(), done.size(), true, expectedFrom(0), store.folder());
        for (int index = 0; index < searches.size(); index++) {
            if (done.contains(SearchKey.of(searches.get(index)))) {
                continue;
            }
            int search = index;
            progress.expect(expectedFrom(index));
            Capacity capacity = new PlannedSearch(searches.get(index))
                    .run(spec -> store.find(spec.id()).orElseGet(() -> forkStep(search, spec)), machine);
            save(result -> result.withCapacity(capacity));
            progress.finished(capacity);
        }
    }

    /** A JVM cannot enter a user namespace once it has threads. This one stays outside, where its live page can be reached. */
    private void forkIntoNamespace() {
        StepFile standing = new StepFile(store.folder());
        Path log = store.folder().resolve("step.log");
        ScheduledExecutorService page =
                Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-live", true));
        int exitCode;
        synchronized (stepping) {
            if (closed) {
                throw new LabException(INTERRUPTED);
            }
            standing.delete();
            try {
                Optional.ofNullable(live)
                        .ifPresent(shown -> page.scheduleWithFixedDelay(
                                () -> standing.readWhole().ifPresent(shown::show), 1, 1, TimeUnit.SECONDS));
                exitCode = GatlingFork.runsInNamespace(
                        options.with(Options.OUT, store.folder().toString()), log);
            } finally {
                page.shutdown();
            }
            standing.delete();
            store.reload();
        }
        String error = closed ? INTERRUPTED : store.result().error();
        if (error != null || !runsLeft(plan, store).isEmpty()) {
            throw new LabException(requireNonNullElse(
                    error, "the JVM in the network namespace " + GatlingFork.describe(exitCode) + "; see " + log));
        }
    }

    private RunResult forkStep(int search, RunSpec spec) {
        progress.status(spec.id());
        StepFile standing = new StepFile(store.folder());
        Path log = store.folder().resolve("step.log");
        int exitCode;
        synchronized (stepping) {
            if (closed) {
                throw new LabException(INTERRUPTED);
            }
            standing.delete();
            progress.watch(standing::read);
            exitCode = GatlingFork.step(
                    options.with(Options.OUT, store.folder().toString()),
                    new SearchStep(search, spec.clients(), spec.attempt()),
                    PacketLoss.isInAny(plan.cells()),
                    log);
            standing.delete();
            store.reload();
        }
        RunResult run = store.find(spec.id())
                .filter(step -> !step.lostAWorker())
                .orElseThrow(() -> new LabException(requireNonNullElse(
                        store.result().error(),
                        "a step of the search " + GatlingFork.describe(exitCode) + "; see " + log)));
        progress.stepped(run);
        return run;
    }

    /**
     * Marks the result complete, writes its report, and says how everything in it stands with the build, resumed runs
     * too.
     */
    public List<Finding> complete() {
        Optional.ofNullable(servers).ifPresent(ServerLifecycle::close);
        progress.end();
        if (!isStep) {
            save(Result::completed);
            // Here a failure can still change the exit code, which in close() it cannot.
            writeReport();
        }
        return FailurePolicy.of(plan).findings(store.result());
    }

    /** Why the finished plan fails the build, if that is only because its runs were invalid. */
    public Optional<String> nothingMeasured() {
        return isComplete() ? FailurePolicy.of(plan).nothingMeasured(store.result()) : Optional.empty();
    }

    public boolean isComplete() {
        return store.result().complete();
    }

    private synchronized void writeReport() {
        if (reportTried) {
            return;
        }
        reportTried = true;
        try {
            report = ReportFiles.write(store.result(), store.folder());
        } catch (LabException e) {
            throw new LabException(
                    "the report is incomplete, and 'pushbench report' can write it again from the result: "
                            + e.getMessage(),
                    e);
        }
    }

    /** Ends the server and shows what there is. It is the last thing the JVM does, however it ends. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Optional.ofNullable(servers).ifPresent(ServerLifecycle::close);
        progress.end();
        Optional.ofNullable(live).ifPresent(LiveProcess::close);
        if (lock != null) {
            synchronized (stepping) {
                try (lock) {
                    summarize();
                }
            }
        }
    }

    private void summarize() {
        Result result = store.result();
        if (result.runs().isEmpty() && result.error() != null) {
            // It could not start, and has said why.
            if (options.out().isEmpty()) {
                store.discardIfBlank();
            }
            return;
        }
        try {
            if (!result.complete() && result.error() == null) {
                store.update(unfinished -> unfinished.stoppedBy(INTERRUPTED));
            }
        } finally {
            // On a full disk the console is the only place for the figures.
            Summary.figures(store.result(), store.folder()).forEach(progress::line);
        }
        try {
            if (!result.runs().isEmpty()) {
                writeReport();
            }
            Optional.ofNullable(report).ifPresent(page -> progress.line("Report: " + page));
        } finally {
            nothingMeasured().ifPresent(why -> progress.line("The plan fails: " + why + "."));
            if (!result.complete()) {
                progress.line("The plan is unfinished. To resume it: " + result.command() + " "
                        + CommandLines.option(Options.OUT, store.folder().toString()));
            }
        }
    }
}
