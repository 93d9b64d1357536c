package dev.pushbench.lab.report;

import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Result;
import java.nio.file.Path;

/**
 * Writes a result's report and its exports.
 *
 * @deprecated Use {@link ReportFiles}.
 */
@Deprecated
public final class Reports {
    private Reports() {}

    public static Path write(Result result, Path folder) {
        return ReportFiles.write(result, folder);
    }

    public static void clear(Path folder) {
        ReportFiles.clear(folder);
    }
}
