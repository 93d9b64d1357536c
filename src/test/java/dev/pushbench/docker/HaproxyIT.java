package dev.pushbench.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Installed;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** HAProxy as docker/ sets it up, in front of one node. */
@Timeout(300)
class HaproxyIT {
    private static final String TARGET =
            """
            url: http://127.0.0.1:${port}
            protocol: pushbench
            processes:
              node:
                command: ${pushbench} --server.port=${port.node}
                ready: http://127.0.0.1:${port.node}/actuator/health/readiness
              haproxy:
                command: [haproxy, -db, -f, '%s']
                env: {LISTEN: '127.0.0.1:${port}', NODE1: '127.0.0.1:${port.node}', NODE2: '127.0.0.1:${port.node}'}
                ready: /actuator/health
            """.formatted(Path.of("docker/haproxy.cfg").toAbsolutePath());

    /** The kernel holds what a proxy marks as incomplete for 200 ms, so at this rate every event would wait. */
    @Test
    void anEventStreamIsNotHeldBackToFillAPacket(@TempDir Path folder) throws IOException {
        Installed.require("haproxy");
        try (Server server = Specs.server(Files.writeString(folder.resolve("proxied.yaml"), TARGET));
                Loops loops = new Loops(1)) {
            double socket = median("ws", server, loops);

            assertThat(median("sse", server, loops)).isLessThan(socket + 50);
        }
    }

    private static double median(String transport, Server server, Loops loops) {
        RunResult run = PlainDriver.drive(Run.unmeasured(
                Specs.run("scenario=broadcast clients=2 rate=10 duration=3s ping=false transports=" + transport),
                server,
                loops));
        assertThat(run.delivery().received()).isEqualTo(60);
        return run.latencyMs().p50();
    }
}
