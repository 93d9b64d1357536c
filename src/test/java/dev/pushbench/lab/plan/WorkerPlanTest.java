package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.ScriptedServer;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.run.PlainDriver;
import dev.pushbench.lab.run.Run;
import dev.pushbench.lab.target.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerPlanTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scenario=listen workers=2                   | the scenario listen cannot be split among workers
            scenario=mesh workers=2                     | the scenario mesh cannot be split among workers
            clients=100001                              | need workers, at least 2 of them
            search=10..300000 workers=2                 | need workers, at least 3 of them
            clients=10000001 workers=2                  | outside the range
            scenario=chat clients=100001 workers=2      | in rooms that are too large
            workers=0                                   | outside the range 1 to 64
            workers=host                                | write it as HOST:PORT
            workers=a:1,A:1                             | name each worker once
            worker-keys=keys                            | set workers too
            source-addresses=10.0.0.0/8                 | at most 4,096 addresses
            source-addresses=example.test               | neither an IP address nor a block
            """)
    void aMistakeIsNamed(String options, String cause) {
        assertThatThrownBy(() -> Specs.plan(options))
                .isInstanceOf(LabException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aListInAFileIsOneValueAndAPlanResumesOnOtherWorkers(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("plan.yaml"), "workers:\n  - One:7800\n  - two:7800\n");
        Plan plan = Specs.plan("plan=" + file);

        assertThat(Workers.of(plan.settings())).contains(new Workers(2, List.of("one:7800", "two:7800")));
        assertThat(plan.info().fingerprint())
                .isEqualTo(Specs.plan("plan=" + file, "workers=5").info().fingerprint());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void clientsConnectFromEachSourceAddressThatThisMachineHas() {
        RunSpec spec = Specs.run(
                "scenario=broadcast transports=sse clients=40 rate=2 duration=500ms ping=false",
                "source-addresses=127.0.1.0/30,127.0.2.9,192.0.2.1");
        try (ScriptedServer server = new ScriptedServer((n, feed) -> feed.deliver(n));
                Loops loops = new Loops(1)) {
            RunResult run = PlainDriver.drive(Run.unmeasured(spec, Server.reach(server.url(), null), loops));

            assertThat(run.delivery().received()).isEqualTo(40);
            assertThat(server.peers())
                    .contains("127.0.1.1", "127.0.1.2", "127.0.2.9")
                    .hasSizeLessThanOrEqualTo(4);
        }
    }
}
