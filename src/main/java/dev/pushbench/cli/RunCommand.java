package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.GatlingFork;
import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.report.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Runs a plan. Options override it, and most take a list to sweep, as in --clients 50,500.",
        abbreviateSynopsis = true,
        sortOptions = false,
        modelTransformer = RunCommand.PlanOptions.class)
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Override
    public Integer call() {
        Map<String, String> values = new HashMap<>();
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            values.put(option.longestName().substring(2), option.getValue());
        }
        Options options = new Options(values);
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

    /** One option for each key of a plan, so that the two cannot drift apart. */
    static final class PlanOptions implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.addOption(option(
                    Options.PLAN,
                    "NAME|FILE",
                    "A built-in plan or a YAML file. Without one, broadcast and chat run on the default transports."));
            command.addOption(flag(Options.QUICK, "The plan's short form."));
            command.addOption(option(
                    Options.OUT,
                    "DIR",
                    "Where to write; a new folder under results if not set. An unfinished plan there resumes."));
            for (Setting setting : Setting.values()) {
                String help = setting.help()
                        + (setting.choices().isEmpty() ? "" : " One of " + String.join(", ", setting.choices()) + ".")
                        + (setting.defaultValue() == null ? "" : " Default: " + setting.defaultValue() + ".");
                OptionSpec option = setting.isFlag() ? flag(setting.key(), help) : option(setting.key(), "VALUE", help);
                command.addOption(option.toBuilder()
                        .names(setting.optionNames().stream()
                                .map(name -> "--" + name)
                                .toArray(String[]::new))
                        .build());
            }
            return command;
        }

        private static OptionSpec flag(String name, String help) {
            return option(name, "true|false", help).toBuilder()
                    .arity("0..1")
                    .fallbackValue("true")
                    .build();
        }

        private static OptionSpec option(String name, String label, String help) {
            return OptionSpec.builder("--" + name)
                    .type(String.class)
                    .paramLabel(label)
                    .description(help.replace("%", "%%"))
                    .build();
        }
    }
}
