package dev.pushbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the zip as a user would: outside the checkout, in a folder with spaces, through a symbolic link. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it drives the shell script, with links and signals")
@Timeout(300)
class ZipIT {
    private static final Path ZIP = Path.of("target", "pushbench.zip").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    static Path home;

    @TempDir
    Path work;

    private final List<Process> started = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void unpack() throws Exception {
        unzip(home.resolve("my tools (1)"));
        Files.createSymbolicLink(
                Files.createDirectory(home.resolve("bin")).resolve("pb"),
                Path.of("../my tools (1)/pushbench/bin/pushbench"));
    }

    /** With unzip, since Java's own reader would not show whether the script is executable. */
    private static Path unzip(Path folder) throws Exception {
        ProcessBuilder unzip = new ProcessBuilder("unzip", "-q", ZIP.toString(), "-d", folder.toString());
        assertThat(unzip.inheritIO().start().waitFor()).isZero();
        return folder;
    }

    @AfterEach
    void endProcesses() {
        for (Process process : started) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    @Test
    void keepsTheServerAndTheLabApartAndTestLibrariesOut() throws IOException {
        List<String> files = entries(ZIP);

        assertThat(files)
                .contains("pushbench/bin/pushbench.cmd", "pushbench/LICENSE")
                .anyMatch(file -> file.matches(".*/lib/server/.*native-epoll.*aarch_64.jar"))
                .anyMatch(file -> file.matches(".*/lib/lab/.*native-epoll.*aarch_64.jar"))
                .noneMatch(file -> file.matches(
                        ".*/lib/.*(highcharts|junit|assertj|jqwik|archunit|testcontainers|awaitility|docker).*"))
                .noneMatch(file -> file.matches(
                        ".*/lib/server/.*(gatling|scala|io_uring|tcnative|oshi|jna|picocli|mustache|math).*"))
                .noneMatch(file -> file.matches(".*/lib/lab/.*(spring|reactor-netty|micrometer).*"));
        Path lib = home.resolve("my tools (1)/pushbench/lib");
        assertThat(entries(lib.resolve("server/pushbench-server.jar"))).noneMatch(file -> file.contains("/lab/"));
        assertThat(entries(lib.resolve("lab/pushbench-lab.jar"))).noneMatch(file -> file.contains("/server/"));
        assertThat(entries(lib.resolve("lab/pushbench-gatling.jar")))
                .noneMatch(file -> file.matches(".*(Test|IT)\\.class"));
    }

    @Test
    void tellsItsVersion() throws Exception {
        assertThat(finish(0, "--version")).matches("pushbench \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void servesWhileAMonitorWatchesAndBothEndOnASignal() throws Exception {
        Process server = start("serve", "--server.address=127.0.0.1", "--server.port=0");
        Matcher port = Pattern.compile("started on port (\\d+)").matcher("");
        await().atMost(PATIENCE).until(() -> port.reset(output("serve")).find());
        HttpRequest health = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port.group(1) + "/actuator/health"))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(health, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("UP");

        Process monitor =
                start("monitor", "--pid", String.valueOf(server.pid()), "--interval", "50ms", "--out", "my recording");
        Path samples = work.resolve("my recording/monitor.csv");
        await().atMost(PATIENCE)
                .until(() ->
                        Files.exists(samples) && Files.readAllLines(samples).size() > 3);
        monitor.toHandle().destroy();
        monitor.waitFor();
        assertThat(output("monitor")).hasLineCount(3).contains("Resident memory peaked at");
        assertThat(work.resolve("my recording/monitor.html")).content(UTF_8).contains("Resident memory (MB)", "uPlot");

        server.toHandle().destroy();
        server.waitFor();
        assertThat(output("serve")).contains("Warmed up with", "Graceful shutdown complete");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tools", "my tools"})
    void servesFromTheClassArchiveOrSaysThatItCannot(String folder) throws Exception {
        Path bin = unzip(work.resolve(folder)).resolve("pushbench/bin");
        ProcessBuilder archive = builder("archive", bin.resolve("pushbench-archive"));
        archive.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        assertThat(start(archive).waitFor()).as(output("archive")).isZero();
        boolean warned = output("archive").contains("a path without spaces");
        // Whether a space matters depends on the version of Java.
        assertThat(warned && !folder.contains(" ")).as(output("archive")).isFalse();

        ProcessBuilder serve = builder("serve", bin.resolve("pushbench"), "serve");
        serve.environment().put("JAVA_OPTS", "-Xlog:class+load -Dspring.context.exit=onRefresh");
        assertThat(start(serve).waitFor()).isZero();
        assertThat(output("serve").lines())
                .filteredOn(line -> line.matches(".*\\.(PushbenchServer|Shortcut) source.*"))
                .hasSize(2)
                .allMatch(line -> line.endsWith("shared objects file") != warned);
    }

    @Test
    void runsAPlanOfTheUsersOwnThenReportsAndComparesIt() throws Exception {
        Files.writeString(work.resolve("my plan.yaml"), finish(0, "plans", "rooms"));

        String console = finish(
                0,
                "run",
                "--plan",
                "my plan.yaml",
                "--quick",
                "--transports",
                "ws,long-poll",
                "--clients",
                "10",
                "--duration",
                "1s",
                "--idle",
                "0s",
                "--after",
                "0s",
                "--warm-up",
                "0s",
                "--objective",
                "p99=60s",
                "--out",
                "my result");

        assertThat(console)
                .contains("arrived, once and in order", "report.html")
                .doesNotContain("WARNING");
        assertThat(ResultFile.read(work.resolve("my result")).runs())
                .hasSize(2)
                .allMatch(run -> run.verdict() == Verdict.PASS && run.delivery().received() > 0);
        finish(0, "report", "my result", "--out", "again");
        assertThat(work.resolve("again/report.html")).hasSameBinaryContentAs(work.resolve("my result/report.html"));
        // A cold generator can put the latency in doubt, and a comparison of that is rightly unclear.
        assertThat(finish(0, "compare", "my result", "my result", "--tolerance", "p50=off,p99=off"))
                .contains("No regression");
    }

    @Test
    void aMissedObjectiveHasItsOwnExitCode() throws Exception {
        finish(
                1,
                "run",
                "--scenario",
                "broadcast",
                "--transports",
                "poll",
                "--clients",
                "2",
                "--duration",
                "1s",
                "--warm-up",
                "0s",
                "--objective",
                "p99=1ms",
                "--fail-on",
                "objective");
    }

    @Test
    void aPlanThatMeasuredNothingHasItsOwnExitCode() throws Exception {
        try (ScriptedServer server = new ScriptedServer((n, feed) -> {
            if (n == 10) {
                pauseTheGenerator();
            }
            feed.deliver(n);
        })) {
            String options = "run --scenario broadcast --transports ws --clients 2 --rate 20 --duration 3s --warm-up 0s"
                    + " --idle 0s --objective p99=500ms --url " + server.url();

            assertThat(finish(3, options.split(" ", -1))).contains("every run was invalid");
        }
    }

    private void pauseTheGenerator() {
        long pid = started.get(0).children().findFirst().orElseThrow().pid();
        try {
            new ProcessBuilder("sh", "-c", "kill -STOP $0; sleep 1.5; kill -CONT $0", String.valueOf(pid)).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The libraries of the lab are listed one by one, so only the zip can show that none is missing. */
    @Test
    void checksATargetWithRedisAndMeters() throws Exception {
        Installed.require("redis-server");
        Files.writeString(work.resolve("mine.yaml"), """
                url: http://127.0.0.1:${port}
                protocol: pushbench
                processes:
                  redis:
                    command: redis-server --bind 127.0.0.1 --port ${port.redis} --dir ${scratch}
                    redis: 127.0.0.1:${port.redis}
                  node:
                    command: ${pushbench} --server.port=${port}
                    env: {JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1'}
                    prometheus: /actuator/prometheus
                """);

        assertThat(finish(0, "check", "mine.yaml")).doesNotContain("cannot", "WARNING");
    }

    private static List<String> entries(Path archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            return zip.stream().map(entry -> entry.getName()).toList();
        }
    }

    private String finish(int exitCode, String... arguments) throws Exception {
        int actual = start(arguments).waitFor();
        assertThat(actual).as(output(arguments[0])).isEqualTo(exitCode);
        return output(arguments[0]);
    }

    private Process start(String... arguments) throws IOException {
        return start(builder(arguments[0], home.resolve("bin/pb"), arguments));
    }

    private Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private ProcessBuilder builder(String command, Path script, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                        .toList())
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve(command + ".log").toFile());
        builder.environment().remove("JAVA_OPTS");
        if (!command.equals("run")) {
            // The JVM announces these options, which would show in output that is compared whole.
            builder.environment().remove("JAVA_TOOL_OPTIONS");
        }
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return builder;
    }

    private String output(String command) throws IOException {
        return Files.readString(work.resolve(command + ".log"));
    }
}
