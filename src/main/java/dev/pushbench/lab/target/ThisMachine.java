package dev.pushbench.lab.target;

import dev.pushbench.lab.result.Machine;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;

public final class ThisMachine {
    private ThisMachine() {}

    public static Machine describe() {
        SystemInfo system = new SystemInfo();
        var processor = system.getHardware().getProcessor();
        return new Machine(
                String.join(
                        " ",
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        System.getProperty("os.arch")),
                processor.getProcessorIdentifier().getName().strip(),
                Cores.usable(),
                system.getHardware().getMemory().getTotal(),
                System.getProperty("java.vm.name") + " " + System.getProperty("java.version"),
                cpuQuota());
    }

    /** Null unless it is less than the processors could give. */
    static @Nullable Double cpuQuota() {
        double quota = CpuQuota.ofThisProcess().orElse(Double.POSITIVE_INFINITY);
        return quota < Cores.allowedProcessors().size() ? quota : null;
    }
}
