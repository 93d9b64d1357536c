package dev.pushbench.cli;

import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.worker.WorkerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "worker", description = "Makes load for the runs of a controller, until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class WorkerCommand implements Callable<Integer> {
    @Option(
            names = "--listen",
            required = true,
            paramLabel = "HOST:PORT",
            description = "The address at which the controller reaches this machine.")
    private String listen;

    @Option(
            names = "--worker-keys",
            paramLabel = "DIR",
            description = "The folder with worker.p12, from 'pushbench certificates'. It is required beyond loopback.")
    private @Nullable Path keys;

    @Option(
            names = "--idle-limit",
            paramLabel = "TIME",
            description =
                    "Ends the worker after so long without a controller; it waits ten times as long for the first.")
    private @Nullable String idleLimit;

    @Override
    public Integer call() {
        return WorkerProcess.run(listen, keys, idleLimit == null ? Duration.ZERO : Workers.idleLimit(idleLimit));
    }
}
