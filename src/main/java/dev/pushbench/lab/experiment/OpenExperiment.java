package dev.pushbench.lab.experiment;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.plan.TransportRegistry;
import dev.pushbench.lab.report.console.Summary;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.run.OpenRun;
import dev.pushbench.lab.target.SetUp;
import dev.pushbench.lab.targetfile.TargetFile;
import dev.pushbench.lab.targetfile.TargetLocator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The server, the result folder and the one {@link OpenRun} of a user's own simulation. */
@API(status = INTERNAL)
public final class OpenExperiment implements AutoCloseable {
    /** The settings of a plan that mean something here. The simulation decides the rest. */
    public static final List<Setting> SETTINGS = List.of(
            Setting.URL,
            Setting.TARGETS,
            Setting.TRANSPORTS,
            Setting.SIZE,
            Setting.SIZE_MIX,
            Setting.PAYLOAD,
            Setting.TEMPLATE,
            Setting.TLS,
            Setting.HTTP2,
            Setting.COMPRESSION,
            Setting.POLL_INTERVAL,
            Setting.POLL_LIMIT,
            Setting.CHANNEL,
            Setting.HEADERS,
            Setting.RECONNECT,
            Setting.RECONNECT_DELAY,
            Setting.RETRY_PUBLISHES,
            Setting.NETWORK,
            Setting.ROUND_TRIP,
            Setting.JITTER,
            Setting.BANDWIDTH,
            Setting.DRAIN,
            Setting.ENGINES,
            Setting.SERVER_CORES,
            Setting.SERVER_JVM,
            Setting.RETENTION,
            Setting.CERTIFICATES,
            Setting.WARM_UP,
            Setting.DESCRIPTION,
            Setting.OBJECTIVE,
            Setting.OBJECTIVE_LOSS,
            Setting.OBJECTIVE_DUPLICATES,
            Setting.OBJECTIVE_REORDERING,
            Setting.FAIL_ON);

    private final Plan plan;
    private final Consumer<String> console;
    private final FolderLock lock;
    private final ResultStore store;
    private @Nullable ServerLifecycle servers;
    private @Nullable OpenRun run;
    private boolean flawed;
    private boolean closed;

    /**
     * What a simulation asks for.
     *
     * @param command repeats the measurement
     * @param headers by name, the session variable that each takes its value from
     * @param joining how long the server may take to start a subscription
     */
    public record Request(
            String name,
            String command,
            Path folder,
            Map<Setting, String> settings,
            Map<String, String> headers,
            Duration joining) {}

    /** Checks the request, and starts or finds its server. */
    public OpenExperiment(Request request, Consumer<String> console) {
        FittedPlan fitted = Notices.sentTo(console, () -> fit(request));
        Path folder = request.folder().toAbsolutePath().normalize();
        this.plan = fitted.plan();
        this.console = console;
        this.lock = FolderLock.acquire(folder, console);
        try {
            this.store = ResultStore.afresh(folder, plan.info(), request.command(), console);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        try {
            start(request, fitted.registry());
        } catch (RuntimeException e) {
            stop(LabException.describe(e));
            throw e;
        }
    }

    private static FittedPlan fit(Request request) {
        Map<Setting, String> settings = new EnumMap<>(request.settings());
        settings.putIfAbsent(
                Setting.TRANSPORTS, TransportRegistry.defaultSocket().name());
        settings.putIfAbsent(Setting.WARM_UP, "0s");
        settings.putAll(Map.of(Setting.SCENARIO, "broadcast", Setting.CLIENTS, "1", Setting.NAME, request.name()));
        // To a plan, url means a pushbench. Beside a target file it says where that one's server is.
        String target = settings.getOrDefault(Setting.TARGETS, TargetNames.OWN);
        String url = target.equals(TargetNames.OWN) ? null : settings.remove(Setting.URL);
        Map<String, String> options = new HashMap<>();
        settings.forEach((setting, value) -> options.put(setting.key(), value));
        Plan plan = Planner.plan(new Options(options));
        PacketLoss.refuseIn(plan.cells(), "a simulation of your own");
        if (plan.cells().size() > 1) {
            throw new LabException("a simulation makes one run, so give each setting one value and not a list");
        }
        String written = plan.cells().get(0).settings().text(Setting.TARGETS);
        TargetRegistry registry = url == null
                ? new TargetRegistry(plan)
                : new TargetRegistry(written, TargetLocator.find(written, TargetFile.address(url)));
        return new FittedPlan(registry.fit(plan), registry);
    }

    private void start(Request request, TargetRegistry registry) {
        RunSpec spec = plan.runs().get(0);
        spec.transportTraits().obstacle().ifPresent(lack -> {
            throw new LabException(lack);
        });
        registry.all().forEach(target -> SetUp.install(target, store.folder(), console));
        ServerLifecycle opened = new ServerLifecycle(List.of(spec), registry, store.folder(), status -> {});
        servers = opened;
        run = new OpenRun(
                spec, opened.serverFor(spec), opened.generator().loops(), request.headers(), request.joining());
    }

    public OpenRun run() {
        return requireNonNull(run);
    }

    /**
     * Blocks until the run has had its audit, and its result and report are written.
     *
     * @param slip what went wrong in the simulation itself, which fails the run
     */
    public RunResult finish(Optional<String> slip) {
        RunResult measured = LimitCheck.applied(plan.settings().objective(), run().finish());
        List<String> flaws = new ArrayList<>(slip.stream().toList());
        if (requireNonNull(measured.delivery()).expected() == 0) {
            flaws.add("no subscriber was owed a message, so nothing was audited");
        }
        run().firstRefusal().ifPresent(cause -> flaws.add("an action could not be made: " + cause));
        flawed = !flaws.isEmpty();
        flaws.addAll(0, measured.reasons());
        RunResult result =
                flawed ? measured.withVerdict(Verdict.FAIL, flaws, Boolean.TRUE.equals(measured.stressed())) : measured;
        synchronized (this) {
            if (!closed) {
                store.update(stored -> stored.withRun(result).completed());
                Summary.figures(store.result(), store.folder()).forEach(console);
                console.accept("Report: " + ReportFiles.write(store.result(), store.folder()));
            }
        }
        return result;
    }

    /** Why the finished run fails the build; empty if it does not. */
    public Optional<String> objection(RunResult result) {
        Latency connects = result.connectMs();
        FailurePolicy policy = FailurePolicy.of(plan);
        boolean incomplete = flawed || connects == null || connects.missing() > 0;
        return incomplete && !policy.neverFails()
                ? Optional.of(String.join("; ", result.reasons()))
                : policy.objection(result);
    }

    /** Ends the server, if the lab started it, and the clients' threads. Any thread may call it, also twice. */
    @Override
    public void close() {
        stop("the simulation ended before its audit");
    }

    private synchronized void stop(String reasonIfUnfinished) {
        if (closed) {
            return;
        }
        closed = true;
        try (lock) {
            Optional.ofNullable(run).ifPresent(OpenRun::close);
            if (servers != null) {
                servers.generator().loops().close();
                servers.close();
            }
            if (!store.result().complete()) {
                store.update(unfinished -> unfinished.stoppedBy(reasonIfUnfinished));
                console.accept("pushbench: " + reasonIfUnfinished);
            }
        }
    }
}
