package dev.pushbench.cli;

import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.Tolerances;
import dev.pushbench.lab.report.ComparisonText;
import dev.pushbench.lab.result.ResultFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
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

    @Option(
            names = "--tolerance",
            paramLabel = "FIGURE=LIMIT",
            split = ",",
            completionCandidates = Defaults.class,
            description =
                    "How much worse a figure may get, as in p99=20%%, p50=2ms or memory=off. The defaults: ${COMPLETION-CANDIDATES}.")
    private List<String> tolerances = new ArrayList<>();

    @Option(names = "--all", description = "Lists the figures that are within tolerance too.")
    private boolean all;

    @Override
    public Integer call() {
        Tolerances allowed = new Tolerances(tolerances);
        Comparison comparison = new Comparison(ResultFile.read(before), ResultFile.read(after), allowed);
        ComparisonText text = new ComparisonText(comparison);
        text.warnings().forEach(warning -> command.commandLine().getErr().println("warning: " + warning));
        text.lines(all).forEach(command.commandLine().getOut()::println);
        return switch (comparison.outcome()) {
            case WORSE -> Exit.FAILED;
            case UNCLEAR -> Exit.UNCLEAR;
            case BETTER, WITHIN, PROBABLY_WITHIN -> Exit.OK;
        };
    }

    /** For the help text, which picocli passes through a formatter. */
    static final class Defaults implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Tolerances.defaults().stream()
                    .map(setting -> setting.replace("%", "%%"))
                    .iterator();
        }
    }
}
