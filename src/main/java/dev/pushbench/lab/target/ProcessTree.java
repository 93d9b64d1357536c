package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;

/** Samples a process and all its descendants from outside. */
public final class ProcessTree {
    /** Finding descendants reads the whole process table, so it is done less often than sampling. */
    private static final long DISCOVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final OperatingSystem system = new SystemInfo().getOperatingSystem();
    private final ProcessHandle root;
    private final Map<Long, OSProcess> members = new HashMap<>();
    private long cpuMillisOfEnded;
    private long nextDiscovery = System.nanoTime();

    /**
     * The tree at one moment.
     *
     * @param cpuNanos used so far, with that of descendants that have ended; it never falls
     */
    public record Usage(long cpuNanos, long residentBytes, int threads, int processes) {}

    public ProcessTree(long pid) {
        root = ProcessHandle.of(pid).orElseThrow(() -> new LabException("there is no process with id " + pid));
    }

    /** Null once the root has ended. */
    public synchronized @Nullable Usage sample() {
        if (!root.isAlive()) {
            return null;
        }
        if (System.nanoTime() - nextDiscovery >= 0) {
            nextDiscovery = System.nanoTime() + DISCOVERY_NANOS;
            Stream.concat(Stream.of(root), root.descendants())
                    .forEach(process ->
                            members.computeIfAbsent(process.pid(), pid -> system.getProcess(pid.intValue())));
        }
        members.values().removeIf(this::ended);
        if (!members.containsKey(root.pid())) {
            return null;
        }
        long cpuMillis = cpuMillisOfEnded;
        long residentBytes = 0;
        int threads = 0;
        for (OSProcess process : members.values()) {
            cpuMillis += cpuMillis(process);
            residentBytes += process.getResidentMemory();
            threads += process.getThreadCount();
        }
        return new Usage(TimeUnit.MILLISECONDS.toNanos(cpuMillis), residentBytes, threads, members.size());
    }

    private boolean ended(OSProcess process) {
        long cpuMillis = cpuMillis(process);
        if (process.updateAttributes() && process.getState() != OSProcess.State.INVALID) {
            return false;
        }
        cpuMillisOfEnded += cpuMillis;
        return true;
    }

    private static long cpuMillis(OSProcess process) {
        return process.getUserTime() + process.getKernelTime();
    }
}
