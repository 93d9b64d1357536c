package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Samples a process and all its descendants from outside. */
public final class ProcessTree {
    /** Finding descendants reads the whole process table, so it is done less often than sampling. */
    private static final long DISCOVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ProcessReader reader = new ProcessReader();
    private final CompilerClock compilers = new CompilerClock();
    private final ProcessHandle root;

    /** The CPU that each living member had used when it was last read. */
    private final Map<Long, Long> cpuNanosByPid = new HashMap<>();

    private long cpuNanos;
    private long nextDiscovery = System.nanoTime();

    /**
     * The tree at one moment.
     *
     * @param cpuNanos used so far, with that of descendants that have ended; it never falls
     */
    public record Usage(long cpuNanos, long residentBytes, int threads, int processes) {}

    public ProcessTree(long pid) {
        root = ProcessHandle.of(pid).orElseThrow(() -> new LabException("there is no process with id " + pid));
        cpuNanosByPid.put(pid, 0L);
    }

    /** The part of its CPU that JVMs in it are seen to have spent on compiling. It reads every thread, so ask seldom. */
    synchronized long compilerNanos() {
        cpuNanosByPid.keySet().forEach(compilers::read);
        return compilers.nanos();
    }

    /** Null once the root has ended. */
    public synchronized @Nullable Usage sample() {
        if (System.nanoTime() - nextDiscovery >= 0) {
            nextDiscovery = System.nanoTime() + DISCOVERY_NANOS;
            root.descendants().forEach(process -> cpuNanosByPid.putIfAbsent(process.pid(), 0L));
        }
        long residentBytes = 0;
        int threads = 0;
        for (var members = cpuNanosByPid.entrySet().iterator(); members.hasNext(); ) {
            Map.Entry<Long, Long> member = members.next();
            Usage usage = reader.read(member.getKey());
            if (usage == null) {
                members.remove();
                continue;
            }
            cpuNanos += Math.max(0, usage.cpuNanos - member.setValue(usage.cpuNanos));
            residentBytes += usage.residentBytes;
            threads += usage.threads;
        }
        return cpuNanosByPid.containsKey(root.pid())
                ? new Usage(cpuNanos, residentBytes, threads, cpuNanosByPid.size())
                : null;
    }
}
