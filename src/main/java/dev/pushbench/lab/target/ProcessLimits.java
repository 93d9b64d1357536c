package dev.pushbench.lab.target;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.SourceAddresses;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import oshi.util.ExecutingCommand;

/**
 * What its machine lets a generator's process have.
 *
 * @param ports ephemeral ports towards one server, over all the source addresses
 */
@API(status = INTERNAL)
public record ProcessLimits(long files, long ports, long heapBytes) {
    private static final int USUAL_PORTS = 16_384;

    /** Clients draw their addresses, so one fills up a little before the others. */
    private static final double EVENNESS = 0.95;

    private static final String OS = System.getProperty("os.name");

    /** Fails if the settings have source addresses and this machine has none of them. */
    public static ProcessLimits ofThisProcess(Settings settings) {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : -1;
        int sources = SourceAddresses.ofThisMachine(settings).size();
        if (sources == 0 && settings.has(Setting.SOURCE_ADDRESSES)) {
            throw new LabException("source-addresses: this machine has none of them; add them to an interface first");
        }
        return new ProcessLimits(
                files > 0 ? files : Long.MAX_VALUE,
                (long) (ephemeralPorts() * Math.max(1, EVENNESS * sources)),
                Runtime.getRuntime().maxMemory());
    }

    public ProcessLimits least(ProcessLimits other) {
        return new ProcessLimits(
                Math.min(files, other.files), Math.min(ports, other.ports), Math.min(heapBytes, other.heapBytes));
    }

    /** The command that gives this machine more ephemeral ports. */
    public static String widerPorts() {
        if (OS.startsWith("Windows")) {
            return "netsh int ipv4 set dynamicport tcp start=10000 num=55535";
        }
        return OS.startsWith("Mac")
                ? "sudo sysctl -w net.inet.ip.portrange.first=10000"
                : "sudo sysctl -w net.ipv4.ip_local_port_range=\"1024 65535\"";
    }

    private static long ephemeralPorts() {
        if (OS.startsWith("Windows")) {
            List<Long> startAndCount = numbers(
                    ExecutingCommand.runNative(new String[] {"netsh", "int", "ipv4", "show", "dynamicport", "tcp"}));
            return startAndCount.size() == 2 ? startAndCount.get(1) : USUAL_PORTS;
        }
        List<Long> ends = numbers(
                OS.startsWith("Linux")
                        ? oshi.util.FileUtil.readFile("/proc/sys/net/ipv4/ip_local_port_range", false)
                        : ExecutingCommand.runNative(new String[] {
                            "sysctl", "-n", "net.inet.ip.portrange.first", "net.inet.ip.portrange.last"
                        }));
        return ends.size() == 2 ? ends.get(1) - ends.get(0) + 1 : USUAL_PORTS;
    }

    private static List<Long> numbers(List<String> lines) {
        return Pattern.compile("\\d{1,9}")
                .matcher(String.join(" ", lines))
                .results()
                .map(found -> Long.valueOf(found.group()))
                .toList();
    }
}
