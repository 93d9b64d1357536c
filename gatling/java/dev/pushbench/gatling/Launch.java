package dev.pushbench.gatling;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.experiment.Experiment;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.report.Progress;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The life of a simulation's JVM: its options, and every way it can end. */
final class Launch {
    /** The Maven plugin passes each character outside ASCII in this form. */
    private static final Pattern ESCAPED = Pattern.compile("\\\\u([0-9a-fA-F]{4})");

    private static final long PARENT_CHECK_MILLIS = 500;

    private Launch() {}

    static Experiment openExperiment() {
        try {
            Experiment experiment = Experiment.open(Options.from(properties()), Progress.onConsole());
            // Gatling prints after its last hook, and skips that hook on a crash or on Ctrl-C.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> close(experiment)));
            endWithParent();
            return experiment;
        } catch (LabException e) {
            throw exit(e);
        }
    }

    static void start(Experiment experiment) {
        try {
            experiment.start();
        } catch (LabException e) {
            throw exit(e);
        }
    }

    private static void close(Experiment experiment) {
        try {
            experiment.close();
        } catch (LabException e) {
            System.err.println("pushbench: " + e.getMessage());
        }
    }

    private static Properties properties() {
        if (System.getProperty("sun.java.command", "").contains("gatlingbooter")) {
            for (String name : System.getProperties().stringPropertyNames()) {
                if (!name.matches("(java|jdk|sun|user|env|maven)\\..*")) {
                    System.setProperty(
                            name,
                            ESCAPED.matcher(System.getProperty(name))
                                    .replaceAll(code -> Matcher.quoteReplacement(
                                            Character.toString(Integer.parseInt(code.group(1), 16)))));
                }
            }
        }
        return System.getProperties();
    }

    /** Maven leaves its fork running if it is killed alone. */
    private static void endWithParent() {
        ProcessHandle.current().parent().ifPresent(parent -> {
            Thread watcher = new Thread(
                    () -> {
                        while (parent.isAlive()
                                && ProcessHandle.current().parent().equals(Optional.of(parent))) {
                            java.util.concurrent.locks.LockSupport.parkNanos(
                                    TimeUnit.MILLISECONDS.toNanos(PARENT_CHECK_MILLIS));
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
        System.exit(1);
        return new IllegalStateException(cause);
    }
}
