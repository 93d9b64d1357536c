package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apiguardian.api.API.Status.INTERNAL;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** HotSpot's JIT compiler threads, as Linux shows them. Any other process or system has none. */
@API(status = INTERNAL)
public final class CompilerThreads {
    private static final int PRIO_PROCESS = 0;

    /** It leaves them a tenth of a busy core. With less, a collection that waits for one of them would wait long. */
    private static final int NICENESS = 10;

    private CompilerThreads() {}

    private interface LibC extends Library {
        LibC C = Native.load("c", LibC.class);

        int setpriority(int kind, int thread, int niceness);
    }

    /**
     * Lets this JVM's optimizing compiler have only the time that the clients leave. On a core that it shares with them
     * it would take half, and double the latency. It cannot be undone, so it is not for a user's own JVM.
     */
    public static void yieldToClients() {
        for (File thread : of(ProcessHandle.current().pid(), "C2")) {
            // It fails only if the process runs at a lower priority already.
            LibC.C.setpriority(PRIO_PROCESS, Integer.parseInt(thread.getName()), NICENESS);
        }
    }

    /** The folders in /proc of the threads whose compiler's name matches. */
    static List<File> of(long pid, String compiler) {
        File[] threads = new File("/proc/" + pid + "/task").listFiles();
        return Stream.of(threads == null ? new File[0] : threads)
                .filter(thread -> read(thread, "comm").matches("(?s)" + compiler + " Compiler.*"))
                .toList();
    }

    /** Empty if the thread has ended. */
    static String read(File thread, String name) {
        try {
            return Files.readString(thread.toPath().resolve(name), ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }
}
