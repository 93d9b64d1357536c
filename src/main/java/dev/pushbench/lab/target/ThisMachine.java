package dev.pushbench.lab.target;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.sun.management.OperatingSystemMXBean;
import dev.pushbench.lab.result.Machine;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;

public final class ThisMachine {
    private ThisMachine() {}

    public static Machine describe() {
        var hardware = new SystemInfo().getHardware();
        return with(
                hardware.getProcessor().getProcessorIdentifier().getName(),
                hardware.getMemory().getTotal());
    }

    /** Loads no native library, whose threads would stay in the caller's JVM. Only Linux tells the processor's name. */
    @API(status = INTERNAL)
    public static Machine asJavaSeesIt() {
        return with(
                CpuQuota.lines(Path.of("/proc/cpuinfo")).stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1))
                        .findFirst()
                        .orElse(System.getProperty("os.arch")),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
    }

    private static Machine with(String processor, long memoryBytes) {
        return new Machine(
                String.join(
                        " ",
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        System.getProperty("os.arch")),
                processor.strip(),
                Cores.usable(),
                memoryBytes,
                System.getProperty("java.vm.name") + " " + System.getProperty("java.version"),
                cpuQuota());
    }

    /** Null unless it is less than the processors could give. */
    static @Nullable Double cpuQuota() {
        double quota = CpuQuota.ofThisProcess().orElse(Double.POSITIVE_INFINITY);
        return quota < Cores.allowedProcessors().size() ? quota : null;
    }
}
