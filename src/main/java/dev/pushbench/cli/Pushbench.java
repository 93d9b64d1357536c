package dev.pushbench.cli;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.Build;
import dev.pushbench.lab.plan.Notices;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.report.Text;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code bin/pushbench}. */
@Command(
        name = "pushbench",
        description = "Measures what real-time web transports cost and whether every message arrives.",
        mixinStandardHelpOptions = true,
        versionProvider = Pushbench.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            RunCommand.class,
            InitCommand.class,
            CheckCommand.class,
            PlansCommand.class,
            ReportCommand.class,
            CompareCommand.class,
            TrendCommand.class,
            MonitorCommand.class,
            WorkerCommand.class,
            CertificatesCommand.class,
            KubernetesCommand.class,
            CompletionCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done; for compare, no regression",
            "1:A run or a check failed, the server did not start, or compare found a regression or new loss",
            "2:A bad option or file, or a plan that could not go on",
            "3:Every run was invalid, or the results are too noisy or incomplete for compare to tell",
            "70:A fault in pushbench itself",
            "130:Stopped with Ctrl-C"
        })
public final class Pushbench {
    private Pushbench() {}

    public static void main(String[] args) {
        // Unconfigured, Logback would print every library's debug lines.
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
        try {
            System.exit(commandLine().execute(args));
        } catch (OutOfMemoryError full) {
            System.err.println("pushbench: out of memory with a heap of "
                    + (Runtime.getRuntime().maxMemory() >> 20) + " MB; allow more, as with JAVA_OPTS=-Xmx2g");
            System.exit(Exit.BAD_INPUT);
        }
    }

    static CommandLine commandLine() {
        CommandLine line = new CommandLine(new Pushbench())
                .setExpandAtFiles(false)
                .setExecutionStrategy(Pushbench::execute)
                .setParameterExceptionHandler((mistake, args) -> explain(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, command));
        requireNonNull(line.getSubcommands().get("serve")).setUnmatchedOptionsArePositionalParams(true);
        Examples.addTo(line);
        return line;
    }

    private static int execute(CommandLine.ParseResult parsed) {
        return Notices.sentTo(
                notice -> parsed.commandSpec().commandLine().getErr().println(Text.printable(notice)),
                () -> new CommandLine.RunLast().execute(parsed));
    }

    private static int explain(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        if (command.getParent() == null && !(mistake instanceof UnmatchedArgumentException)) {
            command.usage(command.getErr());
            return Exit.BAD_INPUT;
        }
        Optional<String> advice =
                mistake instanceof UnmatchedArgumentException unknown ? advice(unknown) : Optional.empty();
        command.getErr()
                .println("pushbench: " + Text.printable(String.valueOf(mistake.getMessage())) + "; "
                        + advice.orElse("see " + command.getCommandSpec().qualifiedName() + " --help"));
        return Exit.BAD_INPUT;
    }

    private static Optional<String> advice(UnmatchedArgumentException unknown) {
        if (unknown.getCommandLine().getCommand() instanceof RunCommand) {
            return Options.advice("--", unknown.getUnmatched().get(0).replaceAll("^-+D?|=.*", ""));
        }
        return Optional.of(unknown.getSuggestions())
                .filter(near -> !near.isEmpty())
                .map(near -> "did you mean " + String.join(" or ", near) + "?");
    }

    private static int explain(Exception failure, CommandLine command) {
        if (failure instanceof LabException) {
            command.getErr().println("pushbench: " + Text.printable(LabException.describe(failure)));
            return Exit.BAD_INPUT;
        }
        failure.printStackTrace(command.getErr());
        return Exit.BUG;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"pushbench " + Build.version()};
        }
    }
}
