package dev.pushbench.cli;

import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Writes report.html and the exports from a stored result, finished or not.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReportCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "RESULT", description = "A result folder, or its result.json.")
    private Path source;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write; beside the result if not set.")
    private @Nullable Path out;

    @Override
    public void run() {
        Result result = ResultFile.read(source);
        Path page = ReportFiles.write(result, out == null ? folderOf(source) : out);
        PrintWriter console = command.commandLine().getOut();
        Answer.lines(result).forEach(console::println);
        console.println("Report: " + Text.printable(page.toString()));
    }

    static Path folderOf(Path result) {
        return Files.isDirectory(result) ? result : result.resolveSibling("");
    }
}
