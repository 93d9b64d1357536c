package dev.pushbench.lab.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
@EnabledOnOs(OS.LINUX)
class ChildServerTest {
    @Test
    void theWorkersOfAServerThatCrashedAreEnded(@TempDir Path folder) throws Exception {
        Process master = new ProcessBuilder("sh", "-c", "sleep 100 & wait").start();
        ChildServer server =
                new ChildServer(master, "sh", new Cores.Share(1, List.of()), folder.resolve("log"), false, () -> {});
        ProcessHandle worker;
        try (server) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.tree().sample().processes() == 2);
            worker = master.children().findFirst().orElseThrow();
            master.destroyForcibly().waitFor();

            assertThat(server.exit()).startsWith("ended with exit code 137");
            assertThat(worker.isAlive()).isTrue();
        }

        await().atMost(Duration.ofMinutes(1)).until(() -> new ProcessReader().read(worker.pid()) == null);
    }
}
