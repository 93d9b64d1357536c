package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import org.junit.jupiter.api.Test;

class PreflightTest {
    private static final long PLENTY = 1L << 40;

    @Test
    void countsBothConnectionsOfAChatClientThatPosts() {
        Preflight machine = new Preflight(1024, PLENTY, PLENTY);

        assertThat(machine.obstacle(Specs.run("scenario=chat transports=ws clients=500")))
                .isEmpty();
        assertThat(machine.obstacle(Specs.run("scenario=chat transports=sse clients=500"))
                        .orElseThrow())
                .startsWith("chat sse x500 needs 1,300 open files and the limit is 1,024; run 'ulimit -n 1300'");
    }

    @Test
    void namesTooFewPortsAndTooLittleMemory() {
        RunSpec crowd = Specs.run("scenario=chat transports=ws clients=20000");

        assertThat(new Preflight(PLENTY, 16_384, PLENTY).obstacle(crowd).orElseThrow())
                .contains("needs 20,100 ephemeral ports and there are 16,384");
        assertThat(new Preflight(PLENTY, PLENTY, 1 << 30).obstacle(crowd).orElseThrow())
                .contains("MB for its clients");
    }

    @Test
    void wavesThatLeaveNeedOnlyTheLargest() {
        assertThat(Specs.run("plan=connection-churn").connections()).isEqualTo(2800);
    }
}
