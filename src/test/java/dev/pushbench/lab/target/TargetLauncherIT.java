package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.check.Check;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The commands are those of a Unix shell.")
class TargetLauncherIT {
    private static final String STARTED = "url: http://127.0.0.1:${port}\nprotocol: pushbench\n";

    @TempDir
    Path folder;

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("mine.yaml"), text);
    }

    @Test
    void startsMeasuresAndEndsEachProcess() throws IOException {
        Path file = write(STARTED + """
                processes:
                  helper:
                    command: [sh, -c, 'echo "I know $API_TOKEN"; sleep 300']
                    env: {API_TOKEN: hunter2}
                  node: ${pushbench} --server.port=${port}
                  outsider: {pid: %d}
                """.formatted(ProcessHandle.current().pid()));
        List<String> printed = new CopyOnWriteArrayList<>();
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        List<ProcessHandle> started;

        try (Server server = Specs.server(file)) {
            assertThat(Check.passes(server, Duration.ofMinutes(1), printed::add))
                    .as("%s", printed)
                    .isTrue();
            assertThat(server.usage().processes()).isGreaterThanOrEqualTo(3);
            started = ProcessHandle.current()
                    .descendants()
                    .filter(process -> !before.contains(process))
                    .toList();
        }

        assertThat(started).hasSizeGreaterThanOrEqualTo(2);
        assertThat(ProcessHandle.current().descendants()).doesNotContainAnyElementsOf(started);
        assertThat(folder.resolve("mine-helper.log")).hasContent("I know ***");
    }

    @Test
    void aCommandThatEndsIsReportedWithItsLog() throws IOException {
        Path file = write(STARTED + "command: sh -c 'exit 3'");

        assertThatThrownBy(() -> Specs.server(file))
                .hasMessageStartingWith(
                        "target mine: the server did not start: it ended with exit code 3; see mine-server.log");
    }

    @Test
    void aPortInUseIsRefusedSoThatTheWrongServerIsNotMeasured() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path file = write(STARTED.replace("${port}", "" + other.getLocalPort()) + "command: sleep 300");

            assertThatThrownBy(() -> Specs.server(file)).hasMessageContaining("something already listens");
        }
    }

    @Test
    void aMissingRuntimeGetsItsHint() throws IOException {
        Path file = write(STARTED + "command: x\nruntime: {check: no-such-runtime -v, hint: install it first}");

        assertThatThrownBy(() -> SetUp.runtime(TargetFile.read(file, Map.of())))
                .hasMessage("target mine cannot run here: install it first");
    }

    @Test
    void anInstallRunsOnlyWhileItsFileIsMissing() throws IOException {
        Target target = TargetFile.read(
                write(STARTED + "command: x\nruntime: echo 1.2\ninstall: {command: touch made, creates: made}"),
                Map.of());
        Path logs = Files.createDirectory(folder.resolve("logs"));
        List<String> said = new ArrayList<>();

        SetUp.install(target, logs, said::add);
        SetUp.install(target, logs, said::add);

        assertThat(said).containsExactly("installing mine with 'touch made'");
        assertThat(SetUp.runtime(target)).isEqualTo("1.2");
    }
}
