package dev.pushbench.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.targetfile.TargetFile;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds this build to what each release gave its users. {@code .ci/snapshot-release} makes a release's fixtures. */
@ParameterizedClass
@MethodSource("releases")
class ReleaseTest {
    private final Path release;

    @TempDir
    Path scratch;

    ReleaseTest(Path release) {
        this.release = release;
    }

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("src/test/releases"))) {
            return folders.toList();
        }
    }

    private List<String> released(String file) throws IOException {
        return Files.readAllLines(release.resolve(file));
    }

    @Test
    void publicClassesAndMethodsStillLinkAndCompile() throws IOException {
        Path current = scratch.resolve("api.jar");
        ReleaseFacts.writeSignatures(
                List.of(Path.of("target/classes"), Path.of("target/test-classes/dev/pushbench/gatling")), current);
        Path released = scratch.resolve("released.jar");
        try (FileSystem jar = FileSystems.newFileSystem(release.resolve("api.jar"))) {
            ReleaseFacts.writeSignatures(List.of(jar.getPath("/")), released);
        }
        JarArchiveComparatorOptions settings = new JarArchiveComparatorOptions();
        settings.getClassPathEntries()
                .addAll(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        List<JApiClass> classes = new JarArchiveComparator(settings)
                .compare(
                        new JApiCmpArchive(released.toFile(), "released"),
                        new JApiCmpArchive(current.toFile(), "current"));
        // The comparison would also count members that only their own package can reach.
        Options reachable = Options.newDefault();
        reachable.setAccessModifier(AccessModifier.PROTECTED);
        new OutputFilter(reachable).filter(classes);
        List<JApiClass> broken = new ArrayList<>(classes.stream()
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .toList());

        assertThat(classes).hasSizeGreaterThan(100);
        assertThat(broken.stream().map(JApiClass::getFullyQualifiedName).toList())
                .as(() -> differences(broken))
                .isEmpty();
    }

    private static String differences(List<JApiClass> classes) {
        Options options = Options.newDefault();
        options.setOutputOnlyModifications(true);
        return new StdoutOutputGenerator(options, classes).generate();
    }

    @Test
    void settingsKeepTheirNamesAndDefaults() throws IOException {
        assertThat(ReleaseFacts.settings()).containsAll(released("settings.txt"));
    }

    @Test
    void plansMakeTheSameRunsAndCanBeResumed() throws IOException {
        assertThat(ReleaseFacts.runIds(release.resolve("plans"))).containsExactlyElementsOf(released("run-ids.txt"));
    }

    @Test
    void targetFilesOpen() throws IOException {
        assertThat(ReleaseFacts.files(release.resolve("targets"), ".yaml"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(TargetFile.read(file, Map.of()).name())
                        .isEqualTo(file.getParent().getFileName().toString()));
    }

    @Test
    void resultsOpenWhole() throws IOException {
        List<Path> results = ReleaseFacts.files(release.resolve("results"), ".json");
        assertThat(results).isNotEmpty();
        for (Path stored : results) {
            ResultFile.write(scratch, ResultFile.read(stored));
            assertThat(tree(scratch.resolve(ResultFile.NAME))).as("%s", stored).isEqualTo(tree(stored));
        }
    }

    private static JsonNode tree(Path file) {
        return JsonMapper.shared().readTree(file);
    }

    @Test
    void exportsKeepTheirColumnsInPlace() throws IOException {
        List<String> headers = ReleaseFacts.csvHeaders(release.resolve("results"), scratch);

        assertThat(released("csv-headers.txt"))
                .isNotEmpty()
                .allSatisfy(old -> assertThat(headers).anyMatch(now -> (now + ",").startsWith(old + ",")));
    }

    @Test
    void metersKeepTheirNamesAndLabels() throws IOException {
        assertThat(ReleaseFacts.meters()).containsAll(released("meters.txt"));
    }
}
