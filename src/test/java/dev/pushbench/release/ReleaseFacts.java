package dev.pushbench.release;

import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.report.Reports;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.server.PushbenchServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** What programs rely on, as lines. It runs against a release to make the fixtures, and against this build to check. */
public final class ReleaseFacts {
    private ReleaseFacts() {}

    /** Takes the folder of the fixtures, the release's built checkout, and a scratch folder. */
    public static void main(String[] arguments) throws IOException {
        Path fixtures = Path.of(arguments[0]);
        Path checkout = Path.of(arguments[1]);
        writeSignatures(
                List.of(
                        checkout.resolve("target/classes"),
                        checkout.resolve("target/test-classes/dev/pushbench/gatling")),
                fixtures.resolve("api.jar"));
        Files.write(fixtures.resolve("settings.txt"), settings());
        Files.write(fixtures.resolve("run-ids.txt"), runIds(fixtures.resolve("plans")));
        Files.write(
                fixtures.resolve("csv-headers.txt"), csvHeaders(fixtures.resolve("results"), Path.of(arguments[2])));
        Files.write(fixtures.resolve("meters.txt"), meters());
    }

    /** Each key with its default. */
    static List<String> settings() {
        return Stream.of(Setting.values())
                .map(setting -> setting.key() + (setting.defaultValue() == null ? "" : "=" + setting.defaultValue()))
                .toList();
    }

    /** For each plan, in full and in its quick form: the fingerprint by which it is resumed, and its runs. */
    static List<String> runIds(Path plans) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : files(plans, ".yaml")) {
            for (String quick : List.of("false", "true")) {
                Plan plan = Planner.plan(new Options(Map.of("plan", file.toString(), "quick", quick)));
                lines.add(file.getFileName() + " quick=" + quick + " "
                        + plan.info().fingerprint());
                plan.runs().stream()
                        .filter(run ->
                                run.repeat() == 1 || run.repeat() == plan.info().repeats())
                        .map(RunSpec::id)
                        .sorted()
                        .forEach(id -> lines.add("  " + id));
            }
        }
        return lines;
    }

    /** The name and the first line of each CSV file that the results export. */
    @SuppressWarnings("deprecation") // This class is also compiled against each release.
    static List<String> csvHeaders(Path results, Path scratch) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path result : files(results, ".json")) {
            Reports.write(ResultFile.read(result), scratch);
            for (Path csv : files(scratch, ".csv")) {
                lines.add(csv.getFileName() + " " + Files.readAllLines(csv).get(0));
            }
        }
        return lines.stream().distinct().sorted().toList();
    }

    /** The server's own series with their labels, on each engine. */
    static List<String> meters() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String engine : Setting.ENGINES.choices()) {
            try (ConfigurableApplicationContext server = new SpringApplicationBuilder(PushbenchServer.class)
                            .run("--server.port=0", "--logging.level.root=warn", "--pushbench.engine=" + engine);
                    InputStream page = URI.create("http://127.0.0.1:"
                                    + server.getEnvironment().getProperty("local.server.port") + "/actuator/prometheus")
                            .toURL()
                            .openStream()) {
                new String(page.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("pushbench_"))
                        .forEach(line -> lines.add(engine + " " + line.substring(0, line.lastIndexOf(' '))));
            }
        }
        return lines;
    }

    /** A jar of the public classes without their code. */
    static void writeSignatures(List<Path> folders, Path jar) throws IOException {
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Path folder : folders) {
                for (Path file : files(folder, ".class")) {
                    ClassReader reader = new ClassReader(Files.readAllBytes(file));
                    if ((reader.getAccess() & Opcodes.ACC_PUBLIC) != 0) {
                        ClassWriter signatures = new ClassWriter(0);
                        reader.accept(new VisibleMembers(signatures), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
                        JarEntry entry = new JarEntry(reader.getClassName() + ".class");
                        entry.setTime(0);
                        out.putNextEntry(entry);
                        out.write(signatures.toByteArray());
                    }
                }
            }
        }
    }

    /** Leaves out the constructors and methods that only their own package can call. */
    private static final class VisibleMembers extends ClassVisitor {
        VisibleMembers(ClassVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
            return (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) == 0
                    ? null
                    : super.visitMethod(access, name, type, generic, thrown);
        }
    }

    static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}
