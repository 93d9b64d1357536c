package dev.pushbench.server.metrics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oshi.SystemInfo;

/** This process's resident memory. */
final class ResidentMemory {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

    private ResidentMemory() {}

    static double bytes() {
        // Loading OSHI costs CPU time and memory in the very process being measured, so Linux goes without.
        if (!Files.isReadable(STATUS)) {
            return (double)
                    new SystemInfo().getOperatingSystem().getCurrentProcess().getResidentMemory();
        }
        try {
            Matcher resident = RESIDENT.matcher(Files.readString(STATUS, ISO_8859_1));
            return resident.find() ? Double.parseDouble(resident.group(1)) * 1024 : Double.NaN;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
