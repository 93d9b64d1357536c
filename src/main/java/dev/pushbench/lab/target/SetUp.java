package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Variables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What must be on the machine before a target can start. */
public final class SetUp {
    private static final Duration CHECK_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration INSTALL_TIMEOUT = Duration.ofMinutes(20);

    private SetUp() {}

    /** The version that the target's runtime reports; null if it names none. Fails with its hint if that is missing. */
    public static @Nullable String runtime(Target target) {
        Deployment.Prerequisite runtime = target.deployment().runtime();
        if (runtime == null) {
            return null;
        }
        Optional<List<String>> words =
                Programs.locate(runtime.check(), target.deployment().folder(), Variables.NONE);
        try {
            Path output = Files.createTempFile("pushbench-runtime", ".txt");
            try {
                if (words.isEmpty() || !succeeds(target, words.get(), output, CHECK_TIMEOUT)) {
                    throw new LabException("target " + target.name() + " cannot run here: " + runtime.hint());
                }
                return Programs.lines(output).stream().findFirst().orElse(null);
            } finally {
                Files.deleteIfExists(output);
            }
        } catch (IOException e) {
            throw new LabException("cannot write a temporary file: " + e, e);
        }
    }

    /** Runs the target's install command, unless what it creates is newer than the files beside the target file. */
    public static void install(Target target, Path logFolder, Consumer<String> status) {
        Deployment.Install install = target.deployment().install();
        if (install == null || isCurrent(install.creates(), target.deployment().folder())) {
            return;
        }
        status.accept(
                "installing " + target.name() + " with '" + install.command().written() + "'");
        Path log = logFolder.resolve(TargetLauncher.logName(target.name(), "install"));
        if (!succeeds(target, Programs.require(target, install.command(), Variables.NONE), log, INSTALL_TIMEOUT)) {
            throw new LabException(
                    "target " + target.name() + ": '" + install.command().written() + "' failed in "
                            + target.deployment().folder() + "; see " + log);
        }
    }

    private static boolean isCurrent(@Nullable Path created, Path folder) {
        File[] sources = folder.toFile().listFiles(File::isFile);
        return created != null
                && Files.exists(created)
                && sources != null
                && Stream.of(sources)
                        .allMatch(source ->
                                source.lastModified() <= created.toFile().lastModified());
    }

    private static boolean succeeds(Target target, List<String> words, Path log, Duration atMost) {
        Programs.Started started = Programs.start(target, new ProcessBuilder(words), log);
        Process process = started.process();
        Watchdog.guard(process);
        Process ended = process.onExit()
                .completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        Processes.end(List.of(process.toHandle()), List.of());
        Watchdog.release(process);
        if (ended == null) {
            return false;
        }
        started.logged().completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
        return process.exitValue() == 0;
    }
}
