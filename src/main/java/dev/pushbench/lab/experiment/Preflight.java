package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.netns.Namespace;
import dev.pushbench.lab.netns.Unshare;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.plan.TrafficLimits;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.target.ProcessLimits;
import dev.pushbench.lab.worker.WorkerPool;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What each of a plan's generators may do. A server that the lab starts inherits the same limit on files.
 *
 * @param files open files for one process
 * @param ports ephemeral ports towards one server
 */
record Preflight(long files, long ports, long heapBytes) {
    /** For jars, logs, selectors and the ping client. */
    private static final int SPARE_FILES = 300;

    private static final int SPARE_PORTS = 100;
    private static final int HEAP_BYTES_PER_CONNECTION = 8192;
    private static final int OWED_RANGE_BYTES = 64;
    private static final String OS = System.getProperty("os.name");

    static Preflight ofThisMachine() {
        return here(new Settings(Map.of()));
    }

    /** For this process, or each of the workers that it starts. Workers elsewhere are taken to have room for anything. */
    static Preflight here(Settings settings) {
        if (hasWorkersElsewhere(settings)) {
            return new Preflight(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 4);
        }
        ProcessLimits own = ProcessLimits.ofThisProcess(settings);
        int sharers = Workers.countIn(settings);
        return new Preflight(own.files(), own.ports() / sharers, own.heapBytes() / sharers);
    }

    /** The same, but workers elsewhere are asked. */
    static Preflight asked(Settings settings) {
        if (!hasWorkersElsewhere(settings)) {
            return here(settings);
        }
        try (WorkerPool workers = WorkerPool.join(settings)) {
            ProcessLimits least = workers.limits(settings);
            return new Preflight(least.files(), least.ports(), least.heapBytes());
        }
    }

    private static boolean hasWorkersElsewhere(Settings settings) {
        return Workers.of(settings).filter(workers -> !workers.areForked()).isPresent();
    }

    /** The kernel enforces a quota by pausing every process under it, and such a pause reads as latency. */
    static Optional<String> quotaWarning(Machine machine) {
        return Optional.ofNullable(machine.cpuQuota())
                .map(quota -> "A CPU quota allows "
                        + BigDecimal.valueOf(quota)
                                .round(new MathContext(3))
                                .stripTrailingZeros()
                                .toPlainString()
                        + " of this machine's cores, so the lab uses " + machine.cores() + "."
                        + (quota < 2
                                ? " With less than 2, a server here shares its CPU time with the generator, and latency includes the quota's pauses."
                                : ""));
    }

    /** What to change before the run's sockets can be opened. */
    Optional<String> socketObstacle(RunSpec spec) {
        int workers = Workers.countIn(spec.settings());
        long each = (spec.sockets() + workers - 1) / workers;
        boolean startsServer = spec.settings().text(Setting.TARGETS).equals(TargetNames.OWN)
                && !spec.settings().has(Setting.URL);
        long needed = startsServer ? spec.sockets() : each;
        String onEach = workers > 1 ? " on each worker" : "";
        if (needed + SPARE_FILES > files) {
            String macOs = OS.startsWith("Mac") ? " and set JAVA_TOOL_OPTIONS=-XX:-MaxFDLimit" : "";
            return Optional.of(String.format(
                    Locale.ROOT,
                    "%s needs %,d open files%s and the limit is %,d; run 'ulimit -n %d'%s first, or lower clients",
                    spec.title(),
                    needed + SPARE_FILES,
                    startsServer && workers > 1 ? " for its server" : onEach,
                    files,
                    needed + SPARE_FILES,
                    macOs));
        }
        if (each + SPARE_PORTS > ports) {
            return Optional.of(String.format(
                    Locale.ROOT,
                    "%s needs %,d ephemeral ports%s and there are %,d; widen them with '%s', set source-addresses, or lower clients",
                    spec.title(),
                    each + SPARE_PORTS,
                    onEach,
                    ports,
                    ProcessLimits.widerPorts()));
        }
        return Optional.empty();
    }

    /** What to change before the run's ledgers fit in the generator. */
    Optional<String> memoryObstacle(RunSpec spec) {
        // The largest plans need more bytes than a long can count.
        double needed = 0;
        int residueBytes = 0;
        for (GroupSpec group : spec.groups()) {
            RunSpec own = group.spec();
            int residue = own.perTransport().stream()
                    .mapToInt(one -> one.transportTraits().residueBytes())
                    .max()
                    .orElseThrow();
            needed += own.turnover()
                    * (own.subscribers() * ledgerBytes(own) + (double) own.sockets() * HEAP_BYTES_PER_CONNECTION);
            needed += (double) own.messages() * own.audience() * residue;
            residueBytes = Math.max(residueBytes, residue);
        }
        needed /= Workers.countIn(spec.settings());
        return needed < heapBytes * 2.0 / 3
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "%s needs about %,d MB for its clients and the generator has %,d MB; lower clients%s",
                        spec.title(),
                        (long) (needed / (1 << 20)),
                        (heapBytes * 2 / 3) >> 20,
                        residueBytes > 0 ? ", rate or duration" : ""));
    }

    /** Where clients come and go, a ledger notes what it is owed of each publisher, those who were there at other times too. */
    private static double ledgerBytes(RunSpec group) {
        if (group.turnover() == 1) {
            return (double) group.scale().heard() * Integer.BYTES;
        }
        return (double) group.scale().heard()
                * OWED_RANGE_BYTES
                * (group.scenarioTraits().clientsOnlyListen(group) ? 1 : group.turnover());
    }

    /** Refuses a plan that has a run with an obstacle. */
    void require(Plan plan) {
        plan.cells()
                .forEach(cell -> obstacle(cell).ifPresent(obstacle -> {
                    throw new LabException(obstacle);
                }));
    }

    Optional<String> obstacle(RunSpec spec) {
        return socketObstacle(spec)
                .or(() -> memoryObstacle(spec))
                .or(() -> TrafficLimits.excess(spec))
                .or(() -> networkObstacle(spec));
    }

    /** What a transport lacks in the namespace for packet loss can be told only inside it, once it is set up. */
    private static Optional<String> networkObstacle(RunSpec spec) {
        return Namespace.ofThisJvm().isEmpty() && PacketLoss.of(spec).isPresent()
                ? Unshare.obstacle()
                : spec.perTransport().stream()
                        .flatMap(one -> one.transportTraits().obstacle().stream())
                        .findFirst();
    }
}
