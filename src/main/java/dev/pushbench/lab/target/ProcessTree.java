package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Samples a process and all its descendants from outside, other than pushbench itself. */
public final class ProcessTree {
    /** Finding descendants reads the whole process table, so it is done less often than sampling. */
    private static final long DISCOVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ProcessReader reader = new ProcessReader();
    private final CompilerClock compilers = new CompilerClock();
    private final ProcessHandle root;

    /** The CPU that each living member had used when it was last read. */
    private final Map<ProcessHandle, Long> cpuNanosByMember = new HashMap<>();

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
        cpuNanosByMember.put(root, 0L);
    }

    /** The part of its CPU that JVMs in it are seen to have spent on compiling. It reads every thread, so ask seldom. */
    synchronized long compilerNanos() {
        cpuNanosByMember.keySet().forEach(member -> compilers.read(member.pid()));
        return compilers.nanos();
    }

    /** Those seen so far, which includes any whose parent has ended since. */
    synchronized List<ProcessHandle> members() {
        return List.copyOf(cpuNanosByMember.keySet());
    }

    /** The root may be a container's first process, or the script that started both the server and the lab. */
    private List<ProcessHandle> descendants() {
        List<ProcessHandle> found = root.descendants().collect(Collectors.toCollection(ArrayList::new));
        if (found.contains(LabProcess.root())) {
            found.removeAll(LabProcess.all());
        }
        return found;
    }

    /** Null once the root has ended. */
    public synchronized @Nullable Usage sample() {
        if (System.nanoTime() - nextDiscovery >= 0) {
            nextDiscovery = System.nanoTime() + DISCOVERY_NANOS;
            descendants().forEach(process -> cpuNanosByMember.putIfAbsent(process, 0L));
        }
        long residentBytes = 0;
        int threads = 0;
        for (var members = cpuNanosByMember.entrySet().iterator(); members.hasNext(); ) {
            Map.Entry<ProcessHandle, Long> member = members.next();
            Usage usage = reader.read(member.getKey().pid());
            if (usage == null) {
                members.remove();
                continue;
            }
            cpuNanos += Math.max(0, usage.cpuNanos - member.setValue(usage.cpuNanos));
            residentBytes += usage.residentBytes;
            threads += usage.threads;
        }
        return cpuNanosByMember.containsKey(root)
                ? new Usage(cpuNanos, residentBytes, threads, cpuNanosByMember.size())
                : null;
    }
}
