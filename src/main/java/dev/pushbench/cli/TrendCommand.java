package dev.pushbench.cli;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Digest;
import dev.pushbench.lab.analysis.History;
import dev.pushbench.lab.analysis.Tolerances;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.report.TrendOutline;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.ResultFile;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "trend", description = "Charts any number of results over time, and marks where a figure shifted.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TrendCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(
            arity = "2..*",
            paramLabel = "RESULT",
            description = "Result folders or their result.json, in any order.")
    private List<Path> sources;

    @Mixin
    private ToleranceOption tolerance;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where to write trend.html; the current folder if not set.")
    private Path out = Path.of("");

    @Override
    public void run() {
        Tolerances allowed = tolerance.parsed();
        // A result that is named twice would pass for a second measurement. Each is let go before the next is read.
        List<Digest> digests = new ArrayList<>();
        Set<Path> files = new HashSet<>();
        for (Path source : sources) {
            Path file = Files.isDirectory(source) ? source.resolve(ResultFile.NAME) : source;
            if (files.add(file.toAbsolutePath().normalize())) {
                digests.add(Digest.of(source.toString(), new Analysis(ResultFile.read(source))));
            }
        }
        TrendOutline outline = new TrendOutline(History.of(digests, allowed));
        Path page = ReportFiles.page(outline.document(), out.resolve("trend.html"));
        outline.warnings().forEach(warning -> command.commandLine().getErr().println("warning: " + warning));
        PrintWriter console = command.commandLine().getOut();
        outline.lines().forEach(console::println);
        console.println("Page: " + Text.printable(page.toString()));
    }
}
