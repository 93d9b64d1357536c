package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.Tolerances;
import dev.pushbench.lab.report.ComparisonOutline;
import dev.pushbench.lab.report.ComparisonText;
import dev.pushbench.lab.report.Document;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.ResultFile;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "compare", description = "Says what changed between two results, beyond noise and beyond a tolerance.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompareCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "OLD", description = "The baseline's result folder.")
    private Path before;

    @Parameters(index = "1", paramLabel = "NEW", description = "The result folder to judge.")
    private Path after;

    @Mixin
    private ToleranceOption tolerance;

    @Option(names = "--all", description = "Lists the figures that are within tolerance too.")
    private boolean all;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write compare.html; beside NEW if not set.")
    private @Nullable Path out;

    @Override
    public Integer call() {
        Tolerances allowed = tolerance.parsed();
        Comparison comparison = new Comparison(ResultFile.read(before), ResultFile.read(after), allowed);
        ComparisonText text = new ComparisonText(comparison);
        text.warnings().forEach(warning -> command.commandLine().getErr().println("warning: " + warning));
        writePage(comparison);
        text.lines(all).forEach(command.commandLine().getOut()::println);
        return switch (comparison.outcome()) {
            case WORSE -> Exit.FAILED;
            case UNCLEAR -> Exit.UNCLEAR;
            case BETTER, WITHIN, PROBABLY_WITHIN -> Exit.OK;
        };
    }

    /** Results may lie where nothing can be written. Unless the page was asked for, the verdict stands without it. */
    private void writePage(Comparison comparison) {
        Path folder = out == null ? ReportCommand.folderOf(after) : out;
        Document page = new ComparisonOutline(comparison, before.toString(), after.toString()).document();
        try {
            Path file = ReportFiles.page(page, folder.resolve("compare.html"));
            command.commandLine().getOut().println("Page: " + Text.printable(file.toString()));
        } catch (LabException unwritable) {
            if (out != null) {
                throw unwritable;
            }
            command.commandLine().getErr().println("warning: " + Text.printable(LabException.describe(unwritable)));
        }
    }
}
