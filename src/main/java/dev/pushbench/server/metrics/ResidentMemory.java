package dev.pushbench.server.metrics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This process's resident memory, from {@code /proc} on Linux and from {@code ps} on other Unix systems. */
final class ResidentMemory {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern STATUS_KILOBYTES = Pattern.compile("VmRSS:\\s*(\\d+) kB");
    private static final Pattern PS_KILOBYTES = Pattern.compile("^\\s*(\\d+)\\s*$");

    private ResidentMemory() {}

    /** NaN where there is neither, as on Windows. */
    static double bytes() {
        try {
            Matcher kilobytes = Files.isReadable(STATUS)
                    ? STATUS_KILOBYTES.matcher(Files.readString(STATUS, ISO_8859_1))
                    : PS_KILOBYTES.matcher(askPs());
            return kilobytes.find() ? Double.parseDouble(kilobytes.group(1)) * 1024 : Double.NaN;
        } catch (IOException unavailable) {
            return Double.NaN;
        }
    }

    private static String askPs() throws IOException {
        String pid = Long.toString(ProcessHandle.current().pid());
        try (InputStream output =
                new ProcessBuilder("/bin/ps", "-o", "rss=", "-p", pid).start().getInputStream()) {
            return new String(output.readAllBytes(), ISO_8859_1);
        }
    }
}
