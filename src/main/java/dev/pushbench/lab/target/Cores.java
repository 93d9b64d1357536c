package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Divides the machine's cores between the server and the generator. Only Linux can pin them, through taskset. */
public final class Cores {
    /** Processor numbers in use, the server's first; empty if nothing is pinned. */
    private final List<Integer> pinnable;

    private final int total;
    private final int generatorCount;

    /**
     * The server's part.
     *
     * @param launcher the words that pin a command; empty if it is not pinned
     */
    public record Share(int count, List<String> launcher) {
        public boolean pinned() {
            return !launcher.isEmpty();
        }
    }

    private Cores(List<Integer> pinnable, int total, int generatorCount) {
        this.pinnable = pinnable;
        this.total = total;
        this.generatorCount = generatorCount;
    }

    /** The whole cores that this process and its children can keep busy together; 1 at least. */
    static int usable() {
        return usable(Runtime.getRuntime().availableProcessors(), CpuQuota.ofThisProcess());
    }

    static int usable(int processors, OptionalDouble quota) {
        return (int) Math.max(1, Math.min(processors, quota.orElse(processors)));
    }

    /** For a server that the lab does not start. */
    public static Cores unpinned() {
        int total = usable();
        return new Cores(List.of(), total, total);
    }

    /** The cores a server gets unless the plan says otherwise. */
    public static int half() {
        return Math.max(1, usable() / 2);
    }

    /** Keeps cores for the server, and moves this JVM to the others if it can. Call it once. */
    public static Cores reserve(int forServer) {
        int total = usable();
        if (forServer > total) {
            String has = ThisMachine.cpuQuota() == null ? "this machine has " : "the CPU quota here allows ";
            throw new LabException("server-cores is " + forServer + ", and " + has + total + "; lower it");
        }
        List<Integer> allowed = allowedProcessors();
        // Under a quota there are more processors than cores to use, and a side that overdrew it would stop the other.
        List<Integer> rest = forGenerator(allowed, forServer, Cores::firstSibling).stream()
                .limit((long) total - forServer)
                .toList();
        return !rest.isEmpty() && pinThisProcess(rest)
                ? new Cores(allowed, total, rest.size())
                : new Cores(List.of(), total, Math.max(1, total - forServer));
    }

    /** What the server leaves, less the other threads of its physical cores unless there is nothing else. */
    static List<Integer> forGenerator(List<Integer> allowed, int forServer, IntUnaryOperator coreOf) {
        Set<Integer> taken =
                allowed.stream().limit(forServer).map(coreOf::applyAsInt).collect(Collectors.toSet());
        List<Integer> rest = allowed.stream().skip(forServer).toList();
        List<Integer> apart = rest.stream()
                .filter(processor -> !taken.contains(coreOf.applyAsInt(processor)))
                .toList();
        return apart.isEmpty() ? rest : apart;
    }

    public int generatorCount() {
        return generatorCount;
    }

    public Share forServer(Settings settings) {
        int count = settings.has(Setting.SERVER_CORES) ? settings.count(Setting.SERVER_CORES) : Math.max(1, total / 2);
        return new Share(
                count, pinnable.isEmpty() ? List.of() : List.of("taskset", "-c", list(pinnable.subList(0, count))));
    }

    /** The threads of one physical core stand together, so that the two sides share no core. */
    static List<Integer> allowedProcessors() {
        return lines("/proc/self/status")
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .flatMap(line -> parseList(line.substring(line.indexOf(':') + 1)).stream())
                .sorted(Comparator.comparing(Cores::firstSibling))
                .toList();
    }

    private static int firstSibling(int processor) {
        return lines("/sys/devices/system/cpu/cpu" + processor + "/topology/thread_siblings_list")
                .map(line -> parseList(line).get(0))
                .findFirst()
                .orElse(processor);
    }

    static List<Integer> parseList(String list) {
        return Stream.of(list.strip().split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    private static Stream<String> lines(String file) {
        return CpuQuota.lines(Path.of(file)).stream();
    }

    private static boolean pinThisProcess(List<Integer> processors) {
        ProcessBuilder taskset = new ProcessBuilder(
                        "taskset",
                        "-a",
                        "-p",
                        "-c",
                        list(processors),
                        String.valueOf(ProcessHandle.current().pid()))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // It fails if a thread ends under it, and misses one that starts meanwhile; a second pass mends both.
        succeeds(taskset);
        return IntStream.range(0, 3).anyMatch(attempt -> succeeds(taskset));
    }

    private static boolean succeeds(ProcessBuilder command) {
        try {
            return command.start().onExit().join().exitValue() == 0;
        } catch (IOException noTaskset) {
            return false;
        }
    }

    private static String list(List<Integer> processors) {
        return processors.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
