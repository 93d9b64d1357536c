package dev.pushbench.lab.run;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What the generator itself uses. */
final class OwnProcess {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private OwnProcess() {}

    static long cpuNanos() {
        return SYSTEM.getProcessCpuTime();
    }

    /** Runs a full collection, and returns the live heap. */
    static long collectGarbage() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
