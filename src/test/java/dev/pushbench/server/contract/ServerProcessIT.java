package dev.pushbench.server.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar as a process: signals, its parent, and what it says at start-up. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGTERM")
class ServerProcessIT {
    private static final Pattern PORT = Pattern.compile("started on port (\\d+)");

    private final List<Process> processes = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void killWhatIsLeft() {
        processes.forEach(Process::destroyForcibly);
    }

    private Process launch(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/pushbench.jar",
                "--server.port=0"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        processes.add(process);
        return process;
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    private Service awaitService() throws IOException {
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(log()).contains("Started PushbenchServer"));
        return new Service(Integer.parseInt(
                PORT.matcher(log()).results().findFirst().orElseThrow().group(1)));
    }

    @ParameterizedTest
    @CsvSource({"cursor, Netty started, Tomcat", "servlet, Tomcat started, Netty"})
    void sigtermTellsEveryClientAndExitsInTime(String engine, String started, String other) throws IOException {
        Process server = launch("--pushbench.engine=" + engine);
        Farewell.assertOrderly(awaitService(), () -> {
            server.destroy();
            assertThat(server.onExit()).succeedsWithin(Duration.ofSeconds(5));
        });
        assertThat(log()).contains(started).doesNotContain("WARN", "ERROR", other);
    }

    @Test
    void aFullHeapRefusesPublishesAndTheServiceEndsWithItsParent() throws IOException {
        Process parent = new ProcessBuilder("sleep", "600").start();
        processes.add(parent);
        Process server = launch("--pushbench.parent-pid=" + parent.pid());
        Service service = awaitService();
        HttpResponse<String> response;
        do {
            response = service.post(
                    "/topics/" + Service.freshTopic() + "/messages",
                    "x".repeat(200_000).getBytes(UTF_8));
        } while (response.statusCode() == 200);
        Service.assertProblem(response, 503, "-Xmx");
        try (JdkWebSocket publisher = new JdkWebSocket(service, "/topics/t/ws")) {
            publisher.send("x");
            assertThat(publisher.closeCode).succeedsWithin(Service.PATIENCE).isEqualTo(1013);
        }
        parent.destroyForcibly();
        assertThat(server.onExit()).succeedsWithin(Service.PATIENCE);
        assertThat(log()).contains("pushbench.parent-pid");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void runningOutOfFileDescriptorsIsNotTakenForTheParentsEnd() throws Exception {
        Process server =
                launch("--pushbench.parent-pid=" + ProcessHandle.current().pid());
        Service service = awaitService();
        service.publish("t", "before");
        assertThat(new ProcessBuilder("prlimit", "--pid=" + server.pid(), "--nofile=3:")
                        .start()
                        .waitFor())
                .isZero();
        assertThat(server.waitFor(2, TimeUnit.SECONDS))
                .as("an exit after four looks at the parent")
                .isFalse();
        assertThat(log()).doesNotContain("pushbench.parent-pid");
    }

    @ParameterizedTest
    @CsvSource({
        "max-topics=0, pushbench.max-topics must be at least 1",
        "tokne=s3cret, Unknown setting: pushbench.tokne"
    })
    void aBadSettingStopsTheStartWithItsName(String setting, String message) throws IOException {
        Process server = launch("--pushbench." + setting);
        assertThat(server.onExit()).succeedsWithin(Duration.ofMinutes(2));
        assertThat(server.exitValue()).isEqualTo(1);
        assertThat(log()).contains(message).doesNotContain("\tat ", "s3cret");
    }
}
