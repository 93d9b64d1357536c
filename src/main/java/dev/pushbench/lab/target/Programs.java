package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Variables;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds and starts the programs that a target file names. */
final class Programs {
    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    private Programs() {}

    /**
     * A running program.
     *
     * @param logged completes when all its output is in the log
     */
    record Started(Process process, CompletableFuture<Void> logged) {}

    /** The command's words, with the program's full path first; empty if there is no such program. */
    static Optional<List<String>> locate(Deployment.Command command, Path folder, Variables variables) {
        List<String> words = new ArrayList<>(
                command.words().stream().map(word -> word.render(variables)).toList());
        String program = words.get(0);
        Stream<File> places = program.matches(".*[/\\\\].*")
                ? Stream.of(new File(program).isAbsolute() ? new File(program) : new File(folder.toFile(), program))
                : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .filter(place -> !place.isEmpty())
                        .map(place -> new File(place, program));
        return places.flatMap(file -> (WINDOWS ? Stream.of(".exe", ".cmd", ".bat", "") : Stream.of(""))
                        .map(ending -> new File(file + ending)))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .map(file -> {
                    words.set(0, file.getAbsolutePath());
                    return words;
                });
    }

    static List<String> require(Target target, Deployment.Command command, Variables variables) {
        return locate(command, target.deployment().folder(), variables)
                .orElseThrow(() -> new LabException("target " + target.name() + ": cannot find the program of '"
                        + command.written() + "'; install it, or put it on PATH"));
    }

    /** Starts it in the target's folder, and adds its output to the log with the target's secrets hidden. */
    static Started start(Target target, ProcessBuilder builder, Path log) {
        builder.directory(target.deployment().folder().toFile()).redirectErrorStream(true);
        try {
            if (target.secrets().isEmpty()) {
                builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
                return new Started(builder.start(), CompletableFuture.completedFuture(null));
            }
            Writer out = Files.newBufferedWriter(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            try {
                Process process = builder.start();
                return new Started(process, LogCopier.start(process.getInputStream(), target.secrets(), out));
            } catch (IOException e) {
                out.close();
                throw e;
            }
        } catch (IOException e) {
            throw new LabException("target " + target.name() + ": cannot run a command: "
                    + target.secrets().hide(String.valueOf(e.getMessage())));
        }
    }

    /** The lines of a log that are not blank; none if it cannot be read. */
    static List<String> lines(Path log) {
        try {
            return new String(Files.readAllBytes(log), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.replaceAll("\\p{Cc}", " ").strip())
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }
}
