package dev.pushbench.lab.report;

import dev.pushbench.lab.monitor.Trace;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Machine;
import java.nio.file.Path;
import java.time.Instant;

/**
 * The page and the figures of a recorded process tree.
 *
 * @deprecated Use {@link ReportFiles}.
 */
@Deprecated
public final class MonitorReport {
    private MonitorReport() {}

    public static String summary(Trace trace) {
        return MonitorOutline.summary(trace);
    }

    public static Path write(String process, Instant startedAt, Machine machine, Trace trace, Path folder) {
        return ReportFiles.write(process, startedAt, machine, trace, folder);
    }
}
