package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.client.Loops;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.GatewayLauncher;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.target.ServerLauncher;
import dev.pushbench.rtc.Isolation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lab's WebRTC clients against the real service and the real gateway, each in its own process. */
@Timeout(120)
class WebRtcRunIT {
    private static final String BRIEF =
            "transports=webrtc clients=3 rate=10 duration=400ms objective=p99=1m server-jvm=-XX:TieredStopAtLevel=1";

    @TempDir
    static Path folder;

    private static Server service;
    private static Loops loops;

    @BeforeAll
    static void start() {
        Isolation.assume();
        RunSpec spec = Specs.run(BRIEF);
        service = new ServerLauncher(Cores.unpinned(), folder, List.of(spec)).start(spec.serverSettings());
        loops = new Loops(2);
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.close();
            loops.close();
        }
    }

    private static RunResult audit(RunSpec spec, Server server, int deliveries) {
        RunResult run = PlainDriver.drive(Run.measured(spec, server, loops, Observer.NONE));
        assertThat(run.verdict()).as("%s", run.reasons()).isEqualTo(Verdict.PASS);
        assertThat(run.delivery()).isEqualTo(new Delivery(deliveries, deliveries, 0, 0, 0, 0, 0, 0, 0, 0));
        assertThat(run.connectMs().max()).isPositive();
        return run;
    }

    @ParameterizedTest
    @CsvSource({
        "scenario=broadcast size=600KB clients=1,4",
        "scenario=chat,36",
        "scenario=iot answers=true,24",
        "scenario=gateway gateway=direct,12"
    })
    void everyMessageArrivesOnceAndInOrder(String options, int deliveries) {
        audit(Specs.run(BRIEF, options), service, deliveries);
    }

    @Test
    void aMeshDeliversEverythingAndEachPacketCountsOnce() {
        RunResult run = audit(Specs.run(BRIEF, "scenario=mesh"), service, 24);

        assertThat(run.wire().bytesPerDelivery()).isBetween(150.0, 280.0);
    }

    @Test
    void theWireHasEachPacketsFraming() {
        RunResult run = audit(Specs.run(BRIEF, "scenario=broadcast size=100B channel=unordered"), service, 12);

        // The envelope is about 28 bytes, SCTP's headers 28, and DTLS's 22 or more.
        assertThat(run.wire().bytesToClients()).isBetween(12 * 175L, 12 * 300L);
    }

    @ParameterizedTest
    @CsvSource({"forward,12", "multiplex,12", "demultiplex,120"})
    void aGatewayPassesEverythingOnAndItsOwnCostIsMeasured(String mode, int deliveries) {
        RunSpec spec = Specs.run(BRIEF, "scenario=gateway gateway=" + mode);
        Cores.Share share = Cores.unpinned().forServer(spec.settings());
        try (Server gateway = GatewayLauncher.start(
                spec.gateway(), Server.reach(service.url(), null), spec.settings(), share, folder)) {
            RunResult run = audit(spec, gateway, deliveries);

            assertThat(run.server().command()).startsWith("gateway");
            assertThat(run.server().cpuMicrosPerDelivery()).isPositive();
            assertThat(run.server().serviceTimeMs()).isPositive();
            assertThat(run.server().messagesPerWrite() > 1).isEqualTo(mode.equals("multiplex"));
        }
    }
}
