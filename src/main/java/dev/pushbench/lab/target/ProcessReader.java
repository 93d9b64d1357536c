package dev.pushbench.lab.target;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.software.common.os.linux.LinuxOperatingSystem;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;

/** Reads what one process uses. */
final class ProcessReader {
    // Positions in /proc/PID/stat, counted from the field after the command's name.
    private static final int STATE = 0;
    private static final int USER_TICKS = 11;
    private static final int KERNEL_TICKS = 12;
    private static final int THREADS = 17;
    private static final int RESIDENT_PAGES = 21;

    private final OperatingSystem system = new SystemInfo().getOperatingSystem();

    /** Null once the process has ended. */
    ProcessTree.@Nullable Usage read(long pid) {
        return system instanceof LinuxOperatingSystem linux ? readStat(pid, linux) : readAnywhere(pid);
    }

    ProcessTree.@Nullable Usage readAnywhere(long pid) {
        OSProcess process = system.getProcess((int) pid);
        if (process == null
                || process.getState() == OSProcess.State.INVALID
                || process.getState() == OSProcess.State.ZOMBIE) {
            return null;
        }
        long cpuNanos = TimeUnit.MILLISECONDS.toNanos(process.getUserTime() + process.getKernelTime());
        return new ProcessTree.Usage(cpuNanos, process.getResidentMemory(), process.getThreadCount(), 1);
    }

    /** OSHI reads many files and takes a millisecond or more, which twenty times a second shows in the clients' p99. */
    private static ProcessTree.@Nullable Usage readStat(long pid, LinuxOperatingSystem linux) {
        String stat;
        try {
            stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return null;
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", RESIDENT_PAGES + 2);
        if (fields[STATE].equals("Z")) {
            return null;
        }
        long ticks = Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[KERNEL_TICKS]);
        return new ProcessTree.Usage(
                LinuxCpuClock.nanos(pid).orElse(ticks * (1_000_000_000 / linux.getHz())),
                Long.parseLong(fields[RESIDENT_PAGES]) * linux.getPageSize(),
                Integer.parseInt(fields[THREADS]),
                1);
    }
}
