package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Loops;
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

/** The clients' event loops, and one warm server at a time. */
final class ServerLifecycle implements AutoCloseable {
    private final ServerSchedule schedule;
    private final Loops loops;
    private final TargetRegistry registry;
    private final Path folder;
    private final Cores cores;
    private final ServerLauncher launcher;
    private final Consumer<String> status;
    private volatile @Nullable Server server;
    private volatile boolean closed;
    private List<RunSpec> group = List.of();

    ServerLifecycle(List<RunSpec> runs, TargetRegistry registry, Path folder, Consumer<String> status) {
        this.schedule = new ServerSchedule(runs, registry);
        this.registry = registry;
        this.folder = folder;
        this.status = status;
        this.cores = runs.stream().anyMatch(registry::starts) ? Cores.reserve(mostServerCores(runs)) : Cores.unpinned();
        this.launcher = new ServerLauncher(cores, folder, runs);
        this.loops = new Loops(cores.generatorCount());
    }

    private static int mostServerCores(List<RunSpec> runs) {
        return runs.stream()
                .mapToInt(run -> run.settings().has(Setting.SERVER_CORES)
                        ? run.settings().count(Setting.SERVER_CORES)
                        : Cores.half())
                .max()
                .orElseThrow();
    }

    Loops loops() {
        return loops;
    }

    /** The run's server, started and warmed first if need be. */
    Server serverFor(RunSpec spec) {
        Server current = server;
        if (current != null && current.exit() == null && group.contains(spec)) {
            Waits.pause(schedule.pauseBefore(spec));
            return current;
        }
        stopServer();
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
        if (closed) {
            stopServer();
            throw new LabException("the plan was interrupted");
        }
        List<RunSpec> together = schedule.groupOf(spec);
        if (!spec.settings().time(Setting.WARM_UP).isZero()) {
            status.accept("warming up for at most " + spec.settings().text(Setting.WARM_UP));
        }
        WarmUp.perform(together, next, loops);
        group = together;
        return next;
    }

    private Server ownServer(RunSpec spec) {
        return registry.starts(spec)
                ? launcher.start(spec.serverSettings())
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
        stopServer();
    }
}
