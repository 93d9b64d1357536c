package dev.pushbench.lab.experiment;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Version;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.Observer;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.run.SideBySideDriver;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.SetUp;
import dev.pushbench.lab.target.TargetLauncher;
import dev.pushbench.lab.target.ThisMachine;
import dev.pushbench.lab.targetfile.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * Runs that are made at the same time inside the caller's JVM, as a test needs them. Unlike an {@link Experiment}, they
 * print nothing, pin no cores, and leave no thread behind.
 */
@API(status = INTERNAL)
public final class EmbeddedRuns {
    private static final int MOST_RUNS = 32;

    private final String name;
    private final String command;
    private final Target target;
    private final List<Part> parts = new ArrayList<>();

    private record Part(Plan plan, boolean mayRefuse) {}

    /** The objections say why a run fails the test, by its id. */
    public record Outcome(Result result, Map<String, String> objections, Path report) {}

    /** The report gives the command as the way to measure it again. */
    public EmbeddedRuns(String name, String command, Target target) {
        this.name = name;
        this.command = command;
        this.target = target;
    }

    /**
     * Checks the options, and adds the runs that they plan.
     *
     * @param mayRefuse whether publishes that the server did not accept are no fault
     */
    public void add(Options options, boolean mayRefuse) {
        // The planner needs only a name. The target itself is handed to the registry.
        String written = target.name().equals(TargetNames.OWN)
                ? TargetNames.EXTERNAL
                : target.name().replaceAll("[^\\w-]+", "-");
        Plan plan = Planner.plan(options.with(Setting.TARGETS.key(), written));
        if (plan.isSearch() || plan.cells().stream().anyMatch(RunSpec::hasGateway)) {
            throw new LabException("a search or a gateway needs processes of its own; use the pushbench command");
        }
        PacketLoss.refuseIn(plan.cells(), "a test");
        if (plan.settings().count(Setting.REPEATS) > 1) {
            throw new LabException("repeats: a test makes each run once; repeat the test instead");
        }
        TargetRegistry registry = new TargetRegistry(written, target);
        if (options.values().containsKey(Setting.TRANSPORTS.key())) {
            // A transport that was asked for by name must not be left out in silence.
            plan.cells().forEach(cell -> registry.fit(with(plan, plan.settings(), List.of(cell))));
        }
        parts.add(new Part(registry.fit(plan), mayRefuse));
    }

    private Plan with(Plan plan, Settings settings, List<RunSpec> cells) {
        return new Plan(name, false, settings, cells, null, plan.targets(), plan.absences());
    }

    /** Of the longest run. */
    public Duration loadTime() {
        return Collections.max(specs().stream().map(RunSpec::loadTime).toList());
    }

    private List<RunSpec> specs() {
        return parts.stream().flatMap(part -> part.plan.cells().stream()).toList();
    }

    /** Makes the runs, and writes their result and report into the folder. */
    public Outcome make(Path folder, SideBySideDriver.Interlude underLoad) throws InterruptedException {
        Plan plan = wholePlan();
        Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        prepare(folder);
        try {
            Iterator<RunResult> measured = drive(plan, folder, underLoad).iterator();
            List<RunResult> runs = new ArrayList<>();
            Map<String, String> objections = new LinkedHashMap<>();
            for (Part part : parts) {
                for (RunSpec spec : part.plan.cells()) {
                    RunResult run = LimitCheck.applied(part.plan.settings().objective(), measured.next());
                    runs.add(run);
                    objection(part, run).ifPresent(why -> objections.put(spec.id(), why));
                }
            }
            Result result = new Result(
                    Result.FORMAT,
                    Build.version(),
                    Version.commit(),
                    started,
                    true,
                    command,
                    plan.info(),
                    ThisMachine.asJavaSeesIt(),
                    runs,
                    List.of(),
                    null);
            ResultFile.write(folder, result);
            return new Outcome(result, objections, ReportFiles.write(result, folder));
        } finally {
            Loops.awaitLastThread();
        }
    }

    private Plan wholePlan() {
        List<RunSpec> specs = specs();
        if (specs.size() > MOST_RUNS) {
            throw new LabException("the traffic makes " + specs.size() + " runs, and a test can have " + MOST_RUNS);
        }
        Set<String> ids = new HashSet<>();
        for (RunSpec spec : specs) {
            if (!ids.add(spec.id())) {
                throw new LabException("two runs would be called " + spec.id()
                        + "; give them different scenarios, transports or numbers of clients");
            }
        }
        Plan first = parts.get(0).plan;
        Settings settings = specs.size() == 1
                ? first.settings()
                : first.settings()
                        .with(
                                Setting.DESCRIPTION,
                                "These runs were made at the same time, so each one's latency includes the load of the others.");
        Plan plan = with(first, settings, specs);
        Preflight.ofThisMachine().require(plan);
        return plan;
    }

    /** An earlier result must not pass for this one's if these runs cannot be made. */
    private static void prepare(Path folder) {
        try {
            Files.createDirectories(folder);
            Files.deleteIfExists(folder.resolve(ResultFile.NAME));
        } catch (IOException e) {
            throw new LabException("cannot write to " + folder + " (" + e + ")", e);
        }
        ReportFiles.clear(folder);
    }

    private List<RunResult> drive(Plan plan, Path folder, SideBySideDriver.Interlude underLoad)
            throws InterruptedException {
        List<RunSpec> specs = plan.cells();
        SetUp.install(target, folder, notice -> {});
        Cores cores = Cores.unpinned();
        try (Server server = TargetLauncher.start(
                        target, cores.forServer(specs.get(0).settings()), folder);
                Loops loops = new Loops(Math.min(2, Cores.half()))) {
            WarmUp.perform(specs, server, new Generator(loops, null));
            // What the server spends on several runs at once cannot be put down to any of them.
            Server seen = specs.size() == 1 ? server : server.withoutCost();
            List<Run> runs = new ArrayList<>();
            try {
                specs.forEach(spec -> runs.add(Run.measured(spec, seen, loops, Observer.NONE)));
            } catch (RuntimeException e) {
                runs.forEach(run -> run.giveUp("it was given up").finish());
                throw e;
            }
            runs.forEach(run -> run.listing(Faults.MOST_LISTED / runs.size()));
            return SideBySideDriver.drive(runs, underLoad);
        }
    }

    private static Optional<String> objection(Part part, RunResult run) {
        FailurePolicy policy = FailurePolicy.of(part.plan);
        Optional<String> objection = part.mayRefuse ? policy.objectionBesidesRefusals(run) : policy.objection(run);
        Delivery delivery = run.delivery();
        boolean vacuous =
                delivery != null && delivery.expected() == 0 && run.badClients().isEmpty();
        return objection.or(() -> Optional.of(String.join(
                        "; ",
                        Stream.concat(
                                        Stream.of("no client was owed a message, so nothing was checked"),
                                        run.reasons().stream())
                                .toList()))
                .filter(why -> vacuous));
    }
}
