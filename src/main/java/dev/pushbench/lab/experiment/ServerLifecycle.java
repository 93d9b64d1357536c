package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.netns.Namespace;
import dev.pushbench.lab.netns.PacketPath;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.run.Waits;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.GatewayLauncher;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.lab.target.TargetLauncher;
import dev.pushbench.lab.targetfile.Target;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The generator, and one warm server at a time. */
final class ServerLifecycle implements AutoCloseable {
    private final ServerSchedule schedule;
    private final Generator generator;
    private final TargetRegistry registry;
    private final Path folder;
    private final Cores cores;
    private final ServerLauncher launcher;
    private final Consumer<String> status;
    private @Nullable PacketPath path;
    private volatile @Nullable Server server;
    private volatile boolean closed;
    private List<RunSpec> group = List.of();

    ServerLifecycle(List<RunSpec> runs, TargetRegistry registry, Path folder, Consumer<String> status) {
        this.schedule = new ServerSchedule(runs, registry);
        this.registry = registry;
        this.folder = folder;
        this.status = status;
        // A path that this kernel cannot give is told before the first server starts.
        runs.stream()
                .flatMap(run -> PacketLoss.of(run).stream())
                .distinct()
                .forEach(loss -> openPath(loss).close());
        this.cores = runs.stream().anyMatch(registry::starts) ? Cores.reserve(mostServerCores(runs)) : Cores.unpinned();
        this.launcher = new ServerLauncher(cores, folder, runs);
        this.generator = Generator.open(runs.get(0).settings(), cores.generatorCount(), folder);
    }

    private static int mostServerCores(List<RunSpec> runs) {
        return runs.stream()
                .mapToInt(run -> run.settings().has(Setting.SERVER_CORES)
                        ? run.settings().count(Setting.SERVER_CORES)
                        : Cores.half())
                .max()
                .orElseThrow();
    }

    Generator generator() {
        return generator;
    }

    /** The run's server, started and warmed first if need be. */
    Server serverFor(RunSpec spec) {
        closePath();
        Server current = server;
        if (current != null && current.exit() == null && group.contains(spec)) {
            Waits.pause(schedule.pauseBefore(spec));
            return current;
        }
        stopServer();
        requireOpen();
        status.accept((registry.starts(spec) ? "starting " : "reaching ")
                + registry.of(spec).map(Target::name).orElse("the server"));
        Server next = registry.of(spec)
                .map(target -> TargetLauncher.start(target, cores.forServer(spec.settings()), folder))
                .orElseGet(() -> ownServer(spec));
        if (spec.hasGateway()) {
            server = next;
            status.accept("starting the gateway");
            next = GatewayLauncher.start(
                    spec.gateway(), next, spec.settings(), cores.forServer(spec.settings()), folder);
        }
        server = next;
        requireOpen();
        generator.requireReach(next);
        List<RunSpec> together = schedule.groupOf(spec);
        if (!spec.settings().time(Setting.WARM_UP).isZero()) {
            status.accept("warming up for at most " + spec.settings().text(Setting.WARM_UP));
        }
        WarmUpRuns.path(together).ifPresent(this::openPath);
        WarmUp.perform(together, next, generator);
        closePath();
        group = together;
        return next;
    }

    private void requireOpen() {
        if (closed) {
            stopServer();
            throw new LabException("the plan was interrupted");
        }
    }

    /** It is closed before the next run at the latest. */
    PacketPath openPath(PacketLoss loss) {
        PacketPath opened = Namespace.ofThisJvm().orElseThrow().open(loss);
        path = opened;
        return opened;
    }

    private void closePath() {
        if (path != null) {
            path.close();
        }
    }

    private Server ownServer(RunSpec spec) {
        return registry.starts(spec)
                ? launcher.start(spec.serverSettings(), schedule.groupOf(spec))
                : Server.reach(
                        URI.create(spec.settings().text(Setting.URL)),
                        token(),
                        spec.certificates().orElse(null));
    }

    private static @Nullable String token() {
        String token = System.getenv("PUSHBENCH_TOKEN");
        return token == null || token.isEmpty() ? null : token;
    }

    /** Ends the server, so that the next run gets a new one. */
    void stopServer() {
        Server current = server;
        server = null;
        if (current != null) {
            current.close();
        }
    }

    /** Any thread may call it. The loops are daemons, and are left to clients that may still be using them. */
    @Override
    public void close() {
        closed = true;
        generator.dismissWorkers();
        stopServer();
    }
}
