package dev.pushbench.gatling;

import static dev.pushbench.gatling.MavenProperties.startedByMaven;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.DryRun;
import dev.pushbench.lab.experiment.Experiment;
import dev.pushbench.lab.experiment.GatlingFork;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.report.Progress;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.target.LabProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The life of a simulation's JVM: its options, and every way it can end. */
final class Launch {
    private static final int EXIT_ON_BUG = 70;
    private static final long PARENT_CHECK_MILLIS = 500;

    private Launch() {}

    static Experiment openExperiment() {
        if (startedByMaven()) {
            ProcessHandle.current()
                    .parent()
                    .ifPresent(maven -> System.setProperty(LabProcess.ROOT, String.valueOf(maven.pid())));
        }
        try {
            Options options = options();
            Progress progress = Progress.onConsole();
            if (options.dryRun()) {
                DryRun.describe(options, progress::line);
                System.exit(0);
            }
            Experiment experiment = Experiment.open(options, progress);
            // Gatling prints after its last hook, and skips that hook on a crash or on Ctrl-C.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> close(experiment)));
            endWithParent();
            return experiment;
        } catch (RuntimeException e) {
            throw exit(e);
        }
    }

    static void start(Experiment experiment) {
        try {
            experiment.start();
        } catch (RuntimeException e) {
            throw exit(e);
        }
    }

    /** Maven fails on any finding that objects. The command has a code of its own for a plan that measured nothing. */
    static List<Experiment.Finding> complete(Experiment experiment) {
        List<Experiment.Finding> findings = experiment.complete();
        if (!startedByMaven() && experiment.nothingMeasured().isPresent()) {
            System.exit(GatlingFork.NOTHING_MEASURED);
        }
        return findings;
    }

    private static void close(Experiment experiment) {
        try {
            if (startedByMaven() && experiment.isComplete()) {
                System.out.printf("%nGatling's figures above pool a sample of all the runs. The results are these:%n");
            }
            experiment.close();
        } catch (LabException e) {
            System.err.println("pushbench: " + e.getMessage());
        } finally {
            LabProcess.endServers();
        }
    }

    private static Options options() {
        Options options = Options.from(System.getProperties());
        Options.ignored(System.getProperties())
                .forEach(name -> System.err.println(
                        Text.printable("pushbench: -D" + name + " is not an option, and has no effect on the plan")));
        Map<String, String> values = new HashMap<>(options.values());
        values.replaceAll((name, value) -> MavenProperties.asTyped(value));
        return new Options(values);
    }

    /** Maven leaves its fork running if it is killed alone. */
    private static void endWithParent() {
        ProcessHandle.current().parent().ifPresent(parent -> {
            Thread watcher = new Thread(
                    () -> {
                        while (parent.isAlive()
                                && ProcessHandle.current().parent().equals(Optional.of(parent))) {
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PARENT_CHECK_MILLIS));
                        }
                        System.exit(1);
                    },
                    "lab-parent-watch");
            watcher.setDaemon(true);
            watcher.start();
        });
    }

    /** Ends the JVM from a thread that Gatling's own shutdown may wait for. */
    static void abort(Throwable failure) {
        new Thread(() -> {
                    throw exit(failure);
                })
                .start();
    }

    /** Never returns. Gatling would bury the one useful line under stack traces. */
    private static IllegalStateException exit(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof LabException) {
            System.err.println("pushbench: " + LabException.describe(cause));
        } else {
            cause.printStackTrace(System.err);
        }
        System.exit(cause instanceof LabException ? 1 : EXIT_ON_BUG);
        return new IllegalStateException(cause);
    }
}
