package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.PacketLoss;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.targetfile.TargetFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacketLossPlanTest {
    private static List<RunSpec> plan(String options) {
        return FittedPlan.of(Specs.options("scenario=broadcast transports=ws", options), notice -> {})
                .plan()
                .cells();
    }

    @Test
    void onlyTheNewPresetActsOnPackets() {
        assertThat(plan("network=mobile,lossy-mobile"))
                .map(run -> PacketLoss.of(run).map(PacketLoss::distance))
                .containsExactly(Optional.empty(), Optional.of(new Distance(100, 30, 5e6, 0.02, null)));
    }

    @Test
    void noLossIsARungLikeTheOthersAndWebRtcCanBeFarAway() {
        assertThat(plan("transports=webrtc packet-loss=0%,0.5% round-trip=50ms loss-burst=3"))
                .map(run -> PacketLoss.of(run).orElseThrow().distance())
                .containsExactly(new Distance(50, 0, null, 0.0, 3), new Distance(50, 0, null, 0.005, 3));
    }

    @ParameterizedTest
    @CsvSource({"-Xmx1g, cubic", "-Dpushbench.webtransport.congestion-control=BBR, bbr"})
    void quicHasTheServersCongestionControl(String flags, String expected) {
        RunSpec run = plan("transports=webtransport server-jvm=" + flags).get(0);

        assertThat(run.transportTraits().congestionControl(run)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            packet-loss=51%                              | 50%
            loss-burst=3                                 | loss-burst needs packet-loss
            tcp-congestion=bbr                           | tcp-congestion needs packet-loss
            packet-loss=1% url=http://127.0.0.1:1        | leave out url
            packet-loss=1% workers=127.0.0.1:1           | give workers a number
            packet-loss=1% source-addresses=127.0.0.2    | leave out source-addresses
            packet-loss=1% stay=1s                       | leave out stay and hold
            packet-loss=1% scenario=connections hold=1s  | leave out stay and hold
            transports=webrtc round-trip=50ms            | or set packet-loss, even to 0%
            """)
    void whatItCannotDoIsRefused(String options, String reason) {
        assertThatThrownBy(() -> plan(options)).isInstanceOf(LabException.class).hasMessageContaining(reason);
    }

    @Test
    void theGroupsOfAMixShareOnePath(@TempDir Path folder) throws IOException {
        String mix = "packet-loss: 1%\nmix:\n  - {name: a, share: 50%}\n  - {name: b, share: 50%OWN}\n";
        Path file = Files.writeString(folder.resolve("mix.yaml"), mix.replace("OWN", ""));
        assertThat(Planner.plan(Specs.options("plan=" + file)).cells())
                .allMatch(run -> PacketLoss.of(run).isPresent());

        Files.writeString(file, mix.replace("OWN", ", round-trip: 10ms"));

        assertThatThrownBy(() -> Planner.plan(Specs.options("plan=" + file))).hasMessageContaining("share one path");
    }

    @Test
    void aTestInTheCallersJvmIsRefused() {
        EmbeddedRuns runs = new EmbeddedRuns("test", "", TargetFile.own(URI.create("http://127.0.0.1:1"), null));

        assertThatThrownBy(() -> runs.add(Specs.options("network=lossy-mobile"), false))
                .hasMessageContaining("which a test does not have");
    }
}
