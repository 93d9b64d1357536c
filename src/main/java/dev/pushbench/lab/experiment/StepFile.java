package dev.pushbench.lab.experiment;

import dev.pushbench.lab.report.Standing;
import dev.pushbench.lab.result.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** The file through which a step's JVM tells its search how its run stands. Nothing fails for want of it. */
final class StepFile {
    private final Path file;
    private final Path draft;

    StepFile(Path folder) {
        this.file = folder.resolve(".step.json");
        this.draft = folder.resolve(".step.json.tmp");
    }

    void write(Standing standing) {
        try {
            Files.move(Files.writeString(draft, standing.toJson()), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Windows refuses while the search reads it, and the next one comes in a second.
        }
    }

    Optional<Snapshot> read() {
        return readWhole().map(Standing::run);
    }

    Optional<Standing> readWhole() {
        try {
            return Optional.of(Standing.fromJson(Files.readString(file)));
        } catch (IOException notYet) {
            return Optional.empty();
        }
    }

    void delete() {
        file.toFile().delete();
        draft.toFile().delete();
    }
}
