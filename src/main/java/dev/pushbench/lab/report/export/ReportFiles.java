package dev.pushbench.lab.report.export;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.monitor.Trace;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Gate;
import dev.pushbench.lab.report.GateSummary;
import dev.pushbench.lab.report.MonitorOutline;
import dev.pushbench.lab.report.Names;
import dev.pushbench.lab.report.Outline;
import dev.pushbench.lab.report.html.Html;
import dev.pushbench.lab.report.html.Svg;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.result.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apiguardian.api.API;

/** Writes a result's report and its exports. */
public final class ReportFiles {
    private ReportFiles() {}

    /** Writes {@code report.html} into the folder and the exports under its {@code export}, and returns the former. */
    public static Path write(Result result, Path folder) {
        Analysis analysis = new Analysis(result);
        Document document = Outline.of(analysis);
        clear(folder);
        Path page = save(folder.resolve("report.html"), Html.of(document));
        Path export = folder.resolve("export");
        save(export.resolve("report.md"), Markdown.of(document));
        List<Gate.Suite> checks = Gate.of(result);
        save(export.resolve("junit.xml"), out -> JUnitXml.write(result.plan().name(), checks, out));
        save(export.resolve("summary.md"), Markdown.of(GateSummary.of(analysis, checks)));
        saveFigures(document, export);
        save(export.resolve("runs.csv"), out -> CsvExports.runs(analysis.cells(), out));
        save(export.resolve("summary.csv"), out -> CsvExports.summary(analysis.cells(), out));
        save(export.resolve("timeline.csv"), out -> CsvExports.timeline(analysis.cells(), out));
        save(export.resolve("faults.csv"), out -> CsvExports.faults(result.runs(), out));
        if (result.runs().stream().anyMatch(run -> run.vitals() != null)) {
            save(export.resolve("vitals.csv"), out -> CsvExports.vitals(analysis.cells(), out));
        }
        if (result.runs().stream().anyMatch(run -> run.groups() != null)) {
            save(export.resolve("groups.csv"), out -> CsvExports.groups(analysis.cells(), out));
        }
        FileNames files = new FileNames();
        Names names = new Names(analysis.contenders());
        for (Cell cell : analysis.cells()) {
            if (cell.valid().stream().anyMatch(run -> run.latencyMs() != null)) {
                String name = files.claim(Names.of(cell.workload()), names.of(cell.contender()) + " " + cell.clients());
                save(export.resolve("histograms").resolve(name + ".hlog"), HistogramLog.of(cell));
            }
        }
        return page;
    }

    /** Writes {@code monitor.html} and its figures into the folder, and returns the former. */
    public static Path write(String process, Instant startedAt, Machine machine, Trace trace, Path folder) {
        Document document = MonitorOutline.of(process, startedAt, machine, trace);
        saveFigures(document, folder);
        return page(document, folder.resolve("monitor.html"));
    }

    /** Writes a page that has no exports, and returns its file. */
    @API(status = INTERNAL)
    public static Path page(Document document, Path file) {
        return save(file, Html.of(document));
    }

    /** Removes what {@link #write(Result, Path)} made of an earlier result, and leaves any other file alone. */
    public static void clear(Path folder) {
        Map<String, String> made = Map.of(
                "",
                "report.html",
                "export",
                "{report.md,junit.xml,summary.md,runs.csv,summary.csv,timeline.csv,faults.csv,vitals.csv,groups.csv}",
                "export/figures",
                "*.svg",
                "export/histograms",
                "*.hlog");
        made.forEach((subfolder, glob) -> {
            if (Files.isDirectory(folder.resolve(subfolder))) {
                try (var files = Files.newDirectoryStream(folder.resolve(subfolder), glob)) {
                    for (Path file : files) {
                        Files.delete(file);
                    }
                } catch (IOException e) {
                    throw new LabException(
                            "cannot write to " + folder + " (" + e + "); choose another folder with out", e);
                }
            }
        });
    }

    private static void saveFigures(Document document, Path folder) {
        FileNames.figures(document).forEach((chart, file) -> save(folder.resolve(file), Svg.of(chart)));
    }

    private static Path save(Path file, String text) {
        return save(file, out -> out.write(text));
    }

    private static Path save(Path file, Content content) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            try (Writer out = Files.newBufferedWriter(file)) {
                content.writeTo(out);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            return file;
        } catch (IOException e) {
            // A table that is cut short would pass for a whole one.
            file.toFile().delete();
            throw new LabException("cannot write " + file + " (" + e + "); choose another folder with out", e);
        }
    }

    private interface Content {
        void writeTo(Writer out) throws IOException;
    }
}
