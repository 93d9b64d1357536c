package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Spelling;
import dev.pushbench.lab.plan.TargetNames;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Finds a target: a file, a folder that holds one, or the name of a folder under {@code gatling/targets}. */
@API(status = INTERNAL)
public final class TargetLocator {
    private static final String FILE = "target.yaml";

    /** From the lab's jar or class folder up to the root of the zip or the checkout. */
    private static final int MOST_STEPS_UP = 4;

    private TargetLocator() {}

    public static Target find(String nameOrFile) {
        return TargetFile.read(locate(nameOrFile), System.getenv());
    }

    /** For a server that is running at the address, whatever its file says. */
    public static Target find(String nameOrFile, URI address) {
        return TargetFile.read(locate(nameOrFile), System.getenv(), address);
    }

    /** Of pushbench's own server and the shipped targets. */
    public static List<String> names() {
        return Stream.concat(
                        Stream.of(TargetNames.OWN),
                        shipped().stream().map(folder -> folder.getFileName().toString()))
                .toList();
    }

    /** The target's file. */
    public static Path locate(String nameOrFile) {
        Path path = TargetNames.pathOf(nameOrFile);
        if (!TargetNames.isFile(nameOrFile)
                || !(Files.exists(path) || nameOrFile.matches("(?i).*([/\\\\].*|\\.ya?ml|\\.json)"))) {
            List<Path> shipped = shipped();
            Optional<Path> named = shipped.stream()
                    .filter(folder -> Spelling.fold(folder.getFileName().toString())
                            .equals(Spelling.fold(nameOrFile.replace('.', '-'))))
                    .findFirst();
            if (named.isPresent()) {
                return named.get().resolve(FILE);
            }
            if (!Files.exists(path)) {
                throw new LabException(Spelling.quote(nameOrFile) + " is neither a file nor a shipped target; "
                        + Spelling.suggest(nameOrFile, names()));
            }
        }
        return Files.isDirectory(path) ? path.resolve(FILE) : path;
    }

    /** The folders of the shipped targets. */
    static List<Path> shipped() {
        try {
            Path code = Path.of(TargetLocator.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Optional<Path> targets = Stream.iterate(code, Objects::nonNull, Path::getParent)
                    .limit(MOST_STEPS_UP)
                    .map(folder -> folder.resolve("gatling").resolve("targets"))
                    .filter(Files::isDirectory)
                    .findFirst();
            if (targets.isEmpty()) {
                return List.of();
            }
            try (Stream<Path> folders = Files.list(targets.get())) {
                return folders.filter(folder -> Files.exists(folder.resolve(FILE)))
                        .sorted()
                        .toList();
            }
        } catch (IOException | URISyntaxException e) {
            throw new LabException("cannot list the shipped targets: " + e, e);
        }
    }
}
