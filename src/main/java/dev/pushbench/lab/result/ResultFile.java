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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes {@code result.json}. */
public final class ResultFile {
    public static final String NAME = "result.json";

    private static final long MAX_BYTES = 512L << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .enable(SerializationFeature.INDENT_OUTPUT)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    private static final ObjectReader PART = JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private ResultFile() {}

    /** Takes the file, or the folder that holds it. */
    public static Result read(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(NAME) : path;
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new LabException(file + " is larger than the 512 MB that a result may have");
            }
            JsonNode tree = withoutRuns(file);
            int format = tree.path("format").asInt(0);
            if (format > Result.FORMAT) {
                throw new LabException(file + " has format " + format + ", which needs a newer pushbench");
            }
            if (format < 1
                    || !Stream.of("plan", "machine", "runs", "capacities").allMatch(tree::hasNonNull)) {
                throw new LabException(file + " is not a pushbench result");
            }
            requireFields(file, tree.path("plan"), "name", "fingerprint", "settings", "objective");
            tree.path("capacities")
                    .forEach(found -> requireFields(
                            file, found, "scenario", "transport", "target", "variant", "limit", "detail"));
            Result rest = JSON.treeToValue(tree, Result.class);
            return new Result(
                    rest.format(),
                    rest.version(),
                    rest.commit(),
                    rest.startedAt(),
                    rest.complete(),
                    rest.command(),
                    rest.plan(),
                    rest.machine(),
                    runs(file),
                    rest.capacities(),
                    rest.error());
        } catch (NoSuchFileException e) {
            throw new LabException("there is no result at " + file, e);
        } catch (IOException | JacksonException e) {
            throw new LabException("cannot read " + file + ": " + LabException.describe(e), e);
        }
    }

    /** The runs are nearly all of a file, and as a tree they would take several times its size. */
    private static JsonNode withoutRuns(Path file) {
        ObjectNode tree = JSON.createObjectNode();
        try (JsonParser parser = JSON.createParser(file)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return tree;
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("runs")) {
                    parser.skipChildren();
                    tree.putArray(name);
                } else {
                    tree.set(name, PART.readTree(parser));
                }
            }
            if (parser.nextToken() != null) {
                throw new LabException(file + " is damaged: there is more text after the result");
            }
        }
        return tree;
    }

    private static List<RunResult> runs(Path file) {
        List<RunResult> runs = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(file)) {
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("runs")) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        runs.add(run(file, PART.readTree(parser)));
                    }
                }
                parser.skipChildren();
            }
        }
        return runs;
    }

    private static RunResult run(Path file, JsonNode run) {
        requireFields(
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
                "series");
        return JSON.treeToValue(run, RunResult.class);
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
            JSON.writeValue(partial, result);
            try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(partial, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JacksonIOException e) {
            partial.toFile().delete();
            throw new LabException(
                    "cannot write to " + folder + " (" + (e instanceof JacksonIOException ? e.getCause() : e)
                            + "); choose another folder with out",
                    e);
        }
    }
}
