package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({"46341, '2,147,488,581'", "65536, '4,294,967,596'", "100000, '10,000,000,300'"})
    void countsTheSocketsOfAMeshBeyondAnInt(int clients, String files) {
        RunSpec mesh = Specs.run("scenario=mesh clients=" + clients);

        assertThat(new Preflight(1 << 20, PLENTY, PLENTY).obstacle(mesh).orElseThrow())
                .contains("needs " + files + " open files");
        assertThat(mesh.connections()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void countsMemoryBeyondALong() {
        RunSpec largest = Specs.run("scenario=mesh clients=100000 rate=1000000 duration=100s");

        assertThat(new Preflight(PLENTY, PLENTY, Long.MAX_VALUE / 4)
                        .memoryObstacle(largest)
                        .orElseThrow())
                .containsPattern("needs about [1-9][\\d,]{16,} MB");
    }

    @Test
    void aQuotaIsToldAndSoIsTheSharingThatASmallOneForces() {
        assertThat(Preflight.quotaWarning(new Machine("Linux", "x", 2, 1, "17")))
                .isEmpty();
        assertThat(Preflight.quotaWarning(new Machine("Linux", "x", 4, 1, "17", 4.0)))
                .hasValue("A CPU quota allows 4 of this machine's cores, so the lab uses 4.");
        assertThat(Preflight.quotaWarning(new Machine("Linux", "x", 1, 1, "17", 1.5))
                        .orElseThrow())
                .contains("allows 1.5", "shares its CPU time with the generator");
    }
}
