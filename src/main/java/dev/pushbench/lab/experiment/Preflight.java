package dev.pushbench.lab.experiment;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.TrafficLimits;
import dev.pushbench.lab.result.Machine;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import oshi.util.ExecutingCommand;

/**
 * What this machine lets the generator do. A server that the lab starts inherits the same limit on files.
 *
 * @param files open files for one process
 * @param ports ephemeral ports towards one server
 */
record Preflight(long files, long ports, long heapBytes) {
    /** For jars, logs, selectors and the ping client. */
    private static final int SPARE_FILES = 300;

    private static final int SPARE_PORTS = 100;
    private static final int USUAL_PORTS = 16_384;
    private static final int HEAP_BYTES_PER_CONNECTION = 8192;
    private static final int OWED_RANGE_BYTES = 64;
    private static final String OS = System.getProperty("os.name");

    static Preflight ofThisMachine() {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : -1;
        return new Preflight(
                files > 0 ? files : Long.MAX_VALUE,
                ephemeralPorts(),
                Runtime.getRuntime().maxMemory());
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
        long needed = spec.sockets();
        if (needed + SPARE_FILES > files) {
            String macOs = OS.startsWith("Mac") ? " and set JAVA_TOOL_OPTIONS=-XX:-MaxFDLimit" : "";
            return Optional.of(String.format(
                    Locale.ROOT,
                    "%s needs %,d open files and the limit is %,d; run 'ulimit -n %d'%s first, or lower clients",
                    spec.title(),
                    needed + SPARE_FILES,
                    files,
                    needed + SPARE_FILES,
                    macOs));
        }
        if (needed + SPARE_PORTS > ports) {
            return Optional.of(String.format(
                    Locale.ROOT,
                    "%s needs %,d ephemeral ports and there are %,d; widen them with '%s', or lower clients",
                    spec.title(),
                    needed + SPARE_PORTS,
                    ports,
                    widerPorts()));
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
                .or(() -> spec.perTransport().stream()
                        .flatMap(one -> one.transportTraits().obstacle().stream())
                        .findFirst());
    }

    private static String widerPorts() {
        if (OS.startsWith("Windows")) {
            return "netsh int ipv4 set dynamicport tcp start=10000 num=55535";
        }
        return OS.startsWith("Mac")
                ? "sudo sysctl -w net.inet.ip.portrange.first=10000"
                : "sudo sysctl -w net.ipv4.ip_local_port_range=\"1024 65535\"";
    }

    private static long ephemeralPorts() {
        if (OS.startsWith("Windows")) {
            List<Long> startAndCount = numbers(
                    ExecutingCommand.runNative(new String[] {"netsh", "int", "ipv4", "show", "dynamicport", "tcp"}));
            return startAndCount.size() == 2 ? startAndCount.get(1) : USUAL_PORTS;
        }
        List<Long> ends = numbers(
                OS.startsWith("Linux")
                        ? oshi.util.FileUtil.readFile("/proc/sys/net/ipv4/ip_local_port_range", false)
                        : ExecutingCommand.runNative(new String[] {
                            "sysctl", "-n", "net.inet.ip.portrange.first", "net.inet.ip.portrange.last"
                        }));
        return ends.size() == 2 ? ends.get(1) - ends.get(0) + 1 : USUAL_PORTS;
    }

    private static List<Long> numbers(List<String> lines) {
        return Pattern.compile("\\d{1,9}")
                .matcher(String.join(" ", lines))
                .results()
                .map(found -> Long.valueOf(found.group()))
                .toList();
    }
}
