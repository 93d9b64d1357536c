package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.GatlingFork;
import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Runs a plan: it measures a server under load, and audits every message.",
        abbreviateSynopsis = true,
        sortOptions = false,
        modelTransformer = RunOptions.class)
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Override
    public Integer call() {
        Options options = options(command.commandLine().getParseResult());
        check(options);
        int exitCode = GatlingFork.run(options);
        return switch (exitCode) {
            case 0 -> Exit.OK;
            case 1 -> Exit.BAD_INPUT;
            case 2 -> Exit.FAILED;
            case GatlingFork.NOTHING_MEASURED -> Exit.UNCLEAR;
            // It has printed a stack trace, or how to resume after SIGHUP, SIGINT or SIGTERM.
            case Exit.BUG, 129, 130, 143 -> exitCode;
            default -> crashed(exitCode);
        };
    }

    static Options options(ParseResult parsed) {
        Map<String, String> values = new HashMap<>();
        for (OptionSpec option : parsed.matchedOptions()) {
            values.put(option.longestName().substring(2), option.getValue());
        }
        return new Options(values);
    }

    /** Tells a mistake at once. The notices come only with one, since the simulation's JVM prints them otherwise. */
    private void check(Options options) {
        List<String> notices = new ArrayList<>();
        try {
            Notices.sentTo(notices::add, () -> Planner.plan(options));
        } catch (LabException mistake) {
            notices.forEach(notice -> command.commandLine().getErr().println(Text.printable(notice)));
            throw mistake;
        }
    }

    private int crashed(int exitCode) {
        command.commandLine()
                .getErr()
                .println(
                        "pushbench: the load generator " + GatlingFork.describe(exitCode)
                                + "; the runs that had ended are saved, and the same command with --out set to their folder resumes the plan");
        return Exit.BUG;
    }
}
