package dev.pushbench.lab.experiment;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.netns.Unshare;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.target.Folders;
import dev.pushbench.lab.target.Jvm;
import dev.pushbench.lab.target.LabProcess;
import dev.pushbench.lab.target.ServerLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Starts the simulation in a JVM of its own, on this JVM's class path. */
public final class GatlingFork {
    /** The exit code of a simulation whose runs were all invalid. The JVM takes 3 for a full heap. */
    public static final int NOTHING_MEASURED = 4;

    private static final int OUT_OF_MEMORY = 3;
    private static final int KILLED = 137;

    private GatlingFork() {}

    /**
     * Runs a plan with this process's console. Returns 0, 2 if results fail the build, {@link #NOTHING_MEASURED}, or 1
     * for a failure that it has explained. Any other code is that of a JVM that could not go on.
     */
    public static int run(Options options) {
        return run(options, List.of(), ProcessBuilder::inheritIO);
    }

    /** How a simulation ended that could not say so itself. */
    public static String describe(int exitCode) {
        return switch (exitCode) {
            case OUT_OF_MEMORY -> "ran out of memory";
            case KILLED -> "was killed, perhaps by the system for want of memory";
            default -> "ended with exit code " + exitCode;
        };
    }

    static int step(Options options, SearchStep step, boolean inNamespace, Path log) {
        return run(
                options,
                List.of(step.jvmFlag()),
                builder -> (inNamespace ? unshared(builder) : builder)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile()));
    }

    /** Makes a plan's runs in a new network namespace. Their progress goes to this process's console, and errors to the log. */
    static int runsInNamespace(Options options, Path log) {
        return run(options, List.of(), builder -> unshared(builder).inheritIO().redirectError(log.toFile()));
    }

    private static ProcessBuilder unshared(ProcessBuilder builder) {
        return builder.command(Unshare.around(builder.command()));
    }

    private static int run(Options options, List<String> flags, UnaryOperator<ProcessBuilder> console) {
        try {
            Path scratch = Files.createTempDirectory("pushbench-gatling");
            return await(console.apply(command(options, flags, scratch)).start(), scratch);
        } catch (IOException e) {
            throw new LabException("cannot start the simulation: " + e, e);
        }
    }

    /** Gatling keeps its own log in the scratch folder. */
    static ProcessBuilder command(Options options, List<String> flags, Path scratch) throws IOException {
        List<String> command = new ArrayList<>(Jvm.generatorCommand());
        command.addAll(flags);
        command.add("-D" + LabProcess.ROOT + "=" + LabProcess.root().pid());
        for (String name : List.of(ServerLauncher.CLASS_PATH, ServerLauncher.LIBRARIES_FILE)) {
            Optional.ofNullable(System.getProperty(name)).ifPresent(value -> command.add("-D" + name + "=" + value));
        }
        options.values().forEach((name, value) -> command.add("-D" + name + "=" + value));
        command.addAll(
                List.of("dev.pushbench.gatling.QuietGatling", "--simulation", "dev.pushbench.gatling.PlanSimulation"));
        command.addAll(List.of("--no-reports", "--results-folder", scratch.toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder;
    }

    private static int await(Process simulation, Path scratch) {
        Runnable cleanUp = () -> {
            // On Windows this would kill it in the middle of its report, and Ctrl-C has reached it already.
            if (!simulation.supportsNormalTermination()) {
                simulation
                        .onExit()
                        .completeOnTimeout(simulation, 30, TimeUnit.SECONDS)
                        .join();
            }
            simulation.destroy();
            simulation.onExit().join();
            Folders.delete(scratch);
        };
        Thread onInterrupt = new Thread(cleanUp);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        int exitCode = simulation.onExit().join().exitValue();
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            cleanUp.run();
        } catch (IllegalStateException shuttingDown) {
            // The hook is already cleaning up.
        }
        return exitCode;
    }
}
