package dev.pushbench.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The process that {@code pushbench.parent-pid} names. On Linux the JDK calls a process dead when it cannot open its
 * entry in {@code /proc}, as happens when file descriptors run out, and calls a killed one alive until its exit status
 * has been collected. So this reads the entry itself.
 */
final class ParentProcess {
    private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/stat"));

    /** The places of the state and the start time among the fields that follow the command's name. */
    private static final int STATE = 0;

    private static final int START_TIME = 19;

    private final Path stat;
    private final Optional<ProcessHandle> handle;

    /** A reused pid has another. */
    private @Nullable String startTime;

    ParentProcess(long pid) {
        stat = Path.of("/proc", Long.toString(pid), "stat");
        handle = ProcessHandle.of(pid);
    }

    boolean hasEnded() {
        if (!HAS_PROC) {
            return handle.filter(ProcessHandle::isAlive).isEmpty();
        }
        try {
            String line = Files.readString(stat, ISO_8859_1);
            String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", -1);
            if (fields.length <= START_TIME) {
                return false;
            }
            if (startTime == null) {
                startTime = fields[START_TIME];
            }
            return fields[STATE].equals("Z") || !fields[START_TIME].equals(startTime);
        } catch (IOException unreadable) {
            return Files.notExists(stat); // Which needs no file descriptor.
        }
    }
}
