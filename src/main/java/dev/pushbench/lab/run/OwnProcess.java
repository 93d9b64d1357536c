package dev.pushbench.lab.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.apiguardian.api.API;

/** What the generator itself uses. */
@API(status = INTERNAL)
public final class OwnProcess {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private static final AtomicLong LEAST_HEAP = new AtomicLong(Long.MAX_VALUE);

    private OwnProcess() {}

    public static long cpuNanos() {
        return SYSTEM.getProcessCpuTime();
    }

    /** The live heap with no clients. Those of the last run may linger for a moment, so it is the least so far. */
    public static long heapBetweenRuns() {
        return LEAST_HEAP.accumulateAndGet(collectGarbage(), Math::min);
    }

    /** Runs a full collection, and returns the live heap. */
    public static long collectGarbage() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
