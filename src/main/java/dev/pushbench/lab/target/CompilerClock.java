package dev.pushbench.lab.target;

import java.io.File;
import java.util.HashMap;
import java.util.Map;

/** The CPU time of HotSpot's JIT compiler threads, on Linux. It stands still for any other process or system. */
final class CompilerClock {
    private final Map<String, Long> nanosByThread = new HashMap<>();

    /** Takes in the present state of one process's threads. */
    void read(long pid) {
        for (File thread : CompilerThreads.of(pid, "C[12]")) {
            String times = CompilerThreads.read(thread, "schedstat");
            // The last reading of one that has ended stands.
            if (!times.isEmpty()) {
                nanosByThread.put(thread.getName(), Long.valueOf(times.split(" ", 2)[0]));
            }
        }
    }

    /** Over all that was read; it never falls. */
    long nanos() {
        return nanosByThread.values().stream().mapToLong(Long::longValue).sum();
    }
}
