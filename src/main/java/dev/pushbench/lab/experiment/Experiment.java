package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.report.ConsoleTable;
import dev.pushbench.lab.report.Progress;
import dev.pushbench.lab.report.Reports;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Results;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.SetUp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan being carried out. A simulation takes its {@link #batch}, and begins and records each run through it. */
public final class Experiment {
    private static final Duration FORK_START = Duration.ofSeconds(5);

    private final Plan plan;
    private final Roster roster;
    private final Options options;
    private final Notebook notebook;
    private final Progress progress;
    private final List<RunSpec> batch;
    private final boolean isStep;
    private volatile @Nullable Bench bench;
    private volatile boolean closed;

    /** A result, and why it fails the build if it does. */
    public record Finding(String subject, Optional<String> objection) {}

    private Experiment(
            Plan plan,
            Roster roster,
            Options options,
            Notebook notebook,
            Progress progress,
            List<RunSpec> batch,
            boolean isStep) {
        this.plan = plan;
        this.roster = roster;
        this.options = options;
        this.notebook = notebook;
        this.progress = progress;
        this.batch = batch;
        this.isStep = isStep;
    }

    /** Checks the plan, and opens or resumes its result. */
    public static Experiment open(Options options, Progress progress) {
        Plan written = Planner.plan(options);
        Roster roster = new Roster(written);
        Plan plan = roster.fit(
                options.leavesTargetsToBuiltInPlan()
                        ? roster.withoutMissingRuntimes(written, progress::line)
                        : written);
        String step = System.getProperty(GatlingFork.STEP);
        if (step != null) {
            int[] parts =
                    Stream.of(step.split(":", -1)).mapToInt(Integer::parseInt).toArray();
            RunSpec search = plan.runs().get(parts[0]);
            RunSpec spec = CapacitySearch.withClients(search, parts[1]).at(search.repeat(), parts[2]);
            return new Experiment(
                    plan,
                    roster,
                    options,
                    Notebook.join(plan, options.out().orElseThrow()),
                    progress,
                    List.of(spec),
                    true);
        }
        Notebook notebook = Notebook.open(plan, options, progress::line);
        List<RunSpec> batch = plan.isSearch()
                ? List.of()
                : plan.runs().stream()
                        .filter(spec -> notebook.find(spec).isEmpty())
                        .toList();
        return new Experiment(plan, roster, options, notebook, progress, batch, false);
    }

    /** The runs for this JVM to make. A search has none, since each of its steps gets a JVM. */
    public List<RunSpec> batch() {
        return batch;
    }

    /** Gets the first server ready, or conducts the whole of a search. A failure is stored in the result too. */
    public void start() {
        try {
            Preflight machine = Preflight.ofThisMachine();
            plan.cells()
                    .forEach(cell -> machine.obstacle(cell).ifPresent(obstacle -> {
                        throw new LabException(obstacle);
                    }));
            if (!isStep) {
                roster.all().forEach(target -> SetUp.install(target, notebook.folder(), progress::line));
            }
            if (plan.isSearch() && !isStep) {
                search(machine);
            } else if (!batch.isEmpty()) {
                int done = isStep ? 0 : notebook.result().runs().size();
                progress.begin(
                        plan.name(),
                        batch.size() + done,
                        done,
                        false,
                        Bench.expectedTime(batch, roster),
                        notebook.folder());
                Bench opened = new Bench(batch, roster, notebook.folder(), progress::status);
                bench = opened;
                opened.serverFor(batch.get(0));
            }
            progress.pause();
        } catch (LabException e) {
            save(result -> result.stoppedBy(LabException.describe(e)));
            throw e;
        }
    }

    /** Empty if the run's server could not be had, which is then its recorded result. */
    public Optional<Run> begin(RunSpec spec, Observer observer) {
        Bench ready = requireNonNull(bench);
        try {
            Server server = ready.serverFor(spec);
            progress.status(spec.id());
            return Optional.of(Run.measured(spec, server, ready.loops(), observer));
        } catch (LabException e) {
            record(Results.unmeasured(spec, LabException.describe(e)));
            return Optional.empty();
        }
    }

    public void record(RunResult run) {
        save(result -> result.withRun(run));
        if (!closed) {
            progress.finished(run);
        }
        Delivery delivery = run.delivery();
        if (run.error() != null
                || (delivery != null && delivery.pending() > 0)
                || run.badClients().stream().anyMatch(bad -> bad.delivery().pending() > 0)) {
            // The next run must not pay for this one's backlog.
            requireNonNull(bench).retireServer();
        }
    }

    /** A run that an interruption broke must not be stored as a failure, or a resumed plan would keep it. */
    private synchronized void save(UnaryOperator<Result> change) {
        if (!closed) {
            notebook.update(change);
        }
    }

    private void search(Preflight machine) {
        List<RunSpec> searches = plan.runs();
        int done = notebook.result().capacities().size();
        Duration expected = searches.stream()
                .skip(done)
                .map(first -> Bench.expectedTime(List.of(first), roster)
                        .plus(FORK_START)
                        .multipliedBy(CapacitySearch.expectedSteps(first, first.searchLimit())))
                .reduce(Duration.ZERO, Duration::plus);
        progress.begin(plan.name(), searches.size(), done, true, expected, notebook.folder());
        for (int index = done; index < searches.size(); index++) {
            int search = index;
            Capacity capacity = new CapacitySearch(
                            spec -> notebook.find(spec).orElseGet(() -> forkStep(search, spec)), machine)
                    .find(searches.get(index), searches.get(index).searchLimit());
            save(result -> result.withCapacity(capacity));
            progress.finished(capacity);
        }
    }

    private RunResult forkStep(int search, RunSpec spec) {
        progress.status(spec.id());
        Path log = notebook.folder().resolve("step.log");
        int exitCode =
                GatlingFork.step(options.with(Options.OUT, notebook.folder().toString()), search, spec, log);
        notebook.reload();
        RunResult run = notebook.find(spec)
                .orElseThrow(() -> new LabException(requireNonNullElse(
                        notebook.result().error(),
                        "a step of the search ended with exit code " + exitCode + "; see " + log)));
        progress.stepped(run);
        return run;
    }

    /** Marks the result complete, and says how everything in it stands with the build, resumed runs too. */
    public List<Finding> complete() {
        Optional.ofNullable(bench).ifPresent(Bench::close);
        if (!isStep) {
            save(Result::completed);
        }
        progress.end();
        Result result = notebook.result();
        return Stream.concat(
                        result.runs().stream().map(run -> new Finding(run.id(), Gate.objection(plan, run))),
                        result.capacities().stream()
                                .map(found -> new Finding(
                                        found.scenario() + " " + found.transport(), Gate.objection(plan, found))))
                .toList();
    }

    public boolean isComplete() {
        return notebook.result().complete();
    }

    /** Ends the server and shows what there is. It is the last thing the JVM does, however it ends. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Optional.ofNullable(bench).ifPresent(Bench::close);
        progress.end();
        Result result = notebook.result();
        if (result.runs().isEmpty() && options.out().isEmpty()) {
            notebook.discardIfBlank();
        }
        if (isStep || result.runs().isEmpty()) {
            return;
        }
        progress.line("");
        ConsoleTable.lines(result).forEach(progress::line);
        progress.line("");
        Answer.lines(result).forEach(progress::line);
        progress.line("");
        progress.line("Result: " + notebook.folder().resolve(ResultFile.NAME));
        progress.line("Report: " + Reports.write(result, notebook.folder()));
        if (!result.complete()) {
            progress.line("The plan is unfinished. To resume it: " + result.command() + " "
                    + Commands.option(Options.OUT, notebook.folder().toString()));
        }
    }
}
