package dev.pushbench.cli;

import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.worker.WorkerKeys;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "certificates",
        description = "Makes the keys with which a controller and its workers trust each other.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CertificatesCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "DIR", description = "The folder for the two files.")
    private Path folder;

    @Override
    public Integer call() {
        WorkerKeys.create(folder);
        command.commandLine()
                .getOut()
                .println(Text.printable("Keep " + folder.resolve(WorkerKeys.CONTROLLER.fileName()) + " here, and copy "
                        + folder.resolve(WorkerKeys.WORKER.fileName()) + " to each worker. Both last for a year."));
        return Exit.OK;
    }
}
