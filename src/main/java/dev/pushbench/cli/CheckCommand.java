package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Settings;
import dev.pushbench.lab.plan.TargetNames;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Folders;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.lab.target.SetUp;
import dev.pushbench.lab.target.TargetLauncher;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetLocator;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Sends one message over each transport of a target, and prints the exchange without its secrets.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "TARGET",
            completionCandidates = Names.class,
            description = "A shipped target's name, or a target file that you trust.")
    private String nameOrFile;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return TargetLocator.names().iterator();
        }
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter console = command.commandLine().getOut();
        Consumer<String> out = line -> console.println(Text.printable(line));
        Target target = nameOrFile.equals(TargetNames.OWN) ? null : TargetLocator.find(nameOrFile);
        String runtime = target == null ? null : SetUp.runtime(target);
        Path logs = Files.createTempDirectory("pushbench-check");
        boolean passed = false;
        try (Server server = start(target, logs, out)) {
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            out.accept("Checking " + server.target().name() + " at " + server.url()
                    + (runtime == null ? "" : " (" + runtime + ")"));
            passed = Check.passes(server, PATIENCE, out);
            if (!passed && server.command() != null) {
                out.accept("The server's output is in " + logs);
            }
        } catch (LabException e) {
            out.accept("FAILED at start: " + LabException.describe(e));
        }
        if (passed) {
            Folders.delete(logs);
        } else {
            // This leaves a folder that holds logs.
            logs.toFile().delete();
        }
        return passed ? Exit.OK : Exit.FAILED;
    }

    private static Server start(@Nullable Target target, Path logs, Consumer<String> status) {
        if (target == null) {
            List<RunSpec> usual = Planner.plan(new Options(Map.of())).cells();
            status.accept("Starting pushbench ...");
            return new ServerLauncher(Cores.unpinned(), logs, usual)
                    .start(usual.get(0).serverSettings());
        }
        SetUp.install(target, logs, status);
        status.accept("Waiting for " + target.name() + " ...");
        return TargetLauncher.start(target, Cores.unpinned().forServer(new Settings(Map.of())), logs);
    }
}
