package dev.pushbench.lab.target;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** The CPU time of HotSpot's JIT compiler threads, on Linux. It stands still for any other process or system. */
final class CompilerClock {
    private final Map<String, Long> nanosByThread = new HashMap<>();

    /** Takes in the present state of one process's threads. */
    void read(long pid) {
        File[] threads = new File("/proc/" + pid + "/task").listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
            try {
                if (text(thread, "comm").matches("(?s)C[12] Compiler.*")) {
                    nanosByThread.put(
                            thread.getName(),
                            Long.valueOf(text(thread, "schedstat").split(" ", 2)[0]));
                }
            } catch (IOException ended) {
                // Its last reading stands.
            }
        }
    }

    /** Over all that was read; it never falls. */
    long nanos() {
        return nanosByThread.values().stream().mapToLong(Long::longValue).sum();
    }

    private static String text(File thread, String name) throws IOException {
        return Files.readString(thread.toPath().resolve(name), StandardCharsets.ISO_8859_1);
    }
}
