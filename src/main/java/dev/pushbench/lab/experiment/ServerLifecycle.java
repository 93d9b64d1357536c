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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients' event loops, and one warm server at a time. */
final class ServerLifecycle implements AutoCloseable {
    private static final Duration SERVER_START = Duration.ofSeconds(8);

    /** About a hundredth of an idle server's heap. */
    private static final int SLIGHT_HISTORY_BYTES = 200_000;

    private static final int MESSAGE_OVERHEAD_BYTES = 100;

    private final List<List<RunSpec>> groups;
    private final Loops loops;
    private final TargetRegistry registry;
    private final Path folder;
    private final Cores cores;
    private final ServerLauncher launcher;
    private final Duration historyLife;
    private final Consumer<String> status;
    private volatile @Nullable Server server;
    private volatile boolean closed;
    private List<RunSpec> group = List.of();

    ServerLifecycle(List<RunSpec> runs, TargetRegistry registry, Path folder, Consumer<String> status) {
        this.groups = groups(runs, registry);
        this.registry = registry;
        this.folder = folder;
        this.status = status;
        this.cores = runs.stream().anyMatch(registry::starts) ? Cores.reserve(mostServerCores(runs)) : Cores.unpinned();
        this.launcher = new ServerLauncher(cores, folder, runs);
        this.historyLife = historyLife(runs);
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

    /** Groups consecutive runs that share a server. Repeats do only if asked, so that their spread includes the JVM's. */
    private static List<List<RunSpec>> groups(List<RunSpec> runs, TargetRegistry registry) {
        List<List<RunSpec>> groups = new ArrayList<>();
        RunSpec previous = null;
        for (RunSpec run : runs) {
            boolean shares = previous != null
                    && run.serverSettings().equals(previous.serverSettings())
                    && (!registry.starts(run)
                            || ((run.repeat() == previous.repeat()
                                            || run.settings().flag(Setting.KEEP_SERVER))
                                    && !run.settings().flag(Setting.FRESH_SERVER)));
            if (!shares) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(run);
            previous = run;
        }
        return groups;
    }

    static Duration expectedTime(List<RunSpec> runs, TargetRegistry registry) {
        Stream<Duration> starts = groups(runs, registry).stream()
                .map(group ->
                        WarmUp.expectedTime(group).plus(registry.starts(group.get(0)) ? SERVER_START : Duration.ZERO));
        Duration historyLife = historyLife(runs);
        return Stream.concat(
                        starts,
                        runs.stream().map(run -> run.expectedTime().plus(pauseBefore(run, registry, historyLife))))
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** How long the history of one run shows in the server's memory. */
    private static Duration historyLife(List<RunSpec> runs) {
        boolean slight = runs.stream()
                .allMatch(run -> (double) run.messages() * (run.largestMessage() + MESSAGE_OVERHEAD_BYTES)
                        <= SLIGHT_HISTORY_BYTES);
        return slight ? Duration.ZERO : ServerLauncher.topicExpiry(runs).plusSeconds(1);
    }

    /** How long a run waits on a used pushbench, so that earlier history is gone when its memory is read. */
    private static Duration pauseBefore(RunSpec run, TargetRegistry registry, Duration historyLife) {
        Duration rest = historyLife
                .minus(run.loadTime())
                .minus(run.settings().time(Setting.IDLE))
                .minus(run.settings().time(Setting.AFTER));
        return registry.starts(run) && registry.of(run).isEmpty() && !rest.isNegative() ? rest : Duration.ZERO;
    }

    Loops loops() {
        return loops;
    }

    /** The run's server, started and warmed first if need be. */
    Server serverFor(RunSpec spec) {
        Server current = server;
        if (current != null && current.exit() == null && group.contains(spec)) {
            Waits.pause(pauseBefore(spec, registry, historyLife));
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
        List<RunSpec> together =
                groups.stream().filter(runs -> runs.contains(spec)).findFirst().orElseThrow();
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
