package dev.pushbench.lab.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes {@code result.json}. */
public final class ResultFile {
    public static final String NAME = "result.json";

    private static final long MAX_BYTES = 512L << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .enable(SerializationFeature.INDENT_OUTPUT)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private ResultFile() {}

    /** Takes the file, or the folder that holds it. */
    public static Result read(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(NAME) : path;
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new LabException(file + " is larger than the 512 MB that a result may have");
            }
            JsonNode tree = JSON.readTree(Files.readAllBytes(file));
            int format = tree.path("format").asInt(0);
            if (format > Result.FORMAT) {
                throw new LabException(file + " has format " + format + ", which needs a newer pushbench");
            }
            if (format < 1
                    || !Stream.of("plan", "machine", "runs", "capacities").allMatch(tree::hasNonNull)) {
                throw new LabException(file + " is not a pushbench result");
            }
            requireFields(file, tree.path("plan"), "name", "fingerprint", "settings", "objective");
            tree.path("runs")
                    .forEach(run -> requireFields(
                            file,
                            run,
                            "id",
                            "scenario",
                            "transport",
                            "target",
                            "variant",
                            "settings",
                            "verdict",
                            "reasons",
                            "phases",
                            "series"));
            tree.path("capacities")
                    .forEach(found -> requireFields(
                            file, found, "scenario", "transport", "target", "variant", "limit", "detail"));
            return JSON.treeToValue(tree, Result.class);
        } catch (NoSuchFileException e) {
            throw new LabException("there is no result at " + file, e);
        } catch (IOException | JacksonException e) {
            throw new LabException("cannot read " + file + ": " + LabException.describe(e), e);
        }
    }

    private static void requireFields(Path file, JsonNode object, String... names) {
        for (String name : names) {
            if (!object.hasNonNull(name)) {
                throw new LabException(file + " is damaged: the field '" + name + "' is missing");
            }
        }
    }

    /** Replaces the folder's result in one step, so that a crash leaves either the old or the new one. */
    public static void write(Path folder, Result result) {
        Path partial = folder.resolve(NAME + ".partial");
        try {
            Files.createDirectories(folder);
            Files.write(partial, JSON.writeValueAsBytes(result));
            try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(partial, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new LabException("cannot write to " + folder + " (" + e + "); choose another folder with out", e);
        }
    }
}
