package dev.pushbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the fuzz targets working between runs of .ci/fuzz, by giving each its seeds. Jazzer plays no part. */
class FuzzSeedsTest {

    private static final Path SOURCES = Path.of("src/test/java");

    static List<String> targets() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            return files.map(file -> SOURCES.relativize(file).toString())
                    .filter(name -> name.endsWith("Fuzz.java"))
                    .map(name -> name.replace(".java", "").replace(File.separatorChar, '.'))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    void holdsForItsSeeds(Class<?> target) throws IOException, ReflectiveOperationException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/fuzz", target.getSimpleName()))) {
            List<Path> seeds = files.toList();
            assertThat(seeds).isNotEmpty();
            for (Path seed : seeds) {
                target.getMethod("fuzzerTestOneInput", byte[].class).invoke(null, (Object) Files.readAllBytes(seed));
            }
        }
    }
}
