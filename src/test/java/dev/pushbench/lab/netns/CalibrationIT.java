package dev.pushbench.lab.netns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.target.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Holds the paths to what plain UDP sockets see. Each interval is of 5 standard deviations. */
@Timeout(300)
class CalibrationIT {
    private static final Map<String, Calibration.Trial> TRIALS = new HashMap<>();

    @BeforeAll
    static void calibrate(@TempDir Path folder) throws Exception {
        Namespaces.assume();
        List<String> command = new ArrayList<>(Jvm.command());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Calibration.class.getName()));
        Path output = folder.resolve("trials.txt");
        Process process = new ProcessBuilder(Unshare.around(command))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.waitFor(4, TimeUnit.MINUTES);
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
        Files.readAllLines(output).stream()
                .filter(line -> line.startsWith("{"))
                .map(line -> JsonMapper.shared().readValue(line, Calibration.Trial.class))
                .forEach(trial -> TRIALS.put(trial.name(), trial));
    }

    private static double lostShare(Calibration.Trial trial) {
        return 1 - (double) trial.received() / trial.sent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"relay", "usual"})
    void twoPercentAskedIsTwoPercentMeasured(String name) {
        Calibration.Trial trial = TRIALS.get(name);
        double interval = 5 * Math.sqrt(0.02 * 0.98 / Calibration.DATAGRAMS);

        assertThat(lostShare(trial)).isBetween(0.02 - interval, 0.02 + interval);
        assertThat((double) trial.path().dropped() / trial.path().packets())
                .isBetween(0.02 - interval, 0.02 + interval);
        assertThat(trial.quickestMs()).isGreaterThanOrEqualTo(Calibration.ROUND_TRIP_MS / 2.0);
        assertThat(trial.path().delayMs().p50()).isGreaterThanOrEqualTo(Calibration.ROUND_TRIP_MS / 2.0);
        assertThat(trial.path().congestionControl()).isEqualTo("reno");
    }

    @Test
    void theRelayAccountsForEveryPacket() {
        Calibration.Trial trial = TRIALS.get("relay");

        assertThat(trial.path().packets()).isEqualTo(trial.sent());
        assertThat(trial.path().dropped()).isEqualTo(trial.sent() - trial.received());
        assertThat(trial.path().latenessMs().count()).isEqualTo(trial.received());
        assertThat(trial.path().overruns()).isZero();
    }

    @Test
    void burstsHaveTheirLengthAndShare() {
        Calibration.Trial trial = TRIALS.get("bursts");

        assertThat(lostShare(trial)).isBetween(0.03, 0.07);
        assertThat((double) (trial.sent() - trial.received()) / trial.gaps()).isBetween(2.9, 5.1);
        assertThat(trial.path().bursts()).isBetween((long) trial.gaps(), trial.gaps() + 1L);
    }

    @Test
    void noLossStillTakesThePath() {
        Calibration.Trial trial = TRIALS.get("none");

        assertThat(trial.received()).isEqualTo(trial.sent());
        assertThat(trial.gaps()).isZero();
        assertThat(trial.path().packets()).isGreaterThanOrEqualTo(trial.sent());
        assertThat(trial.quickestMs()).isGreaterThanOrEqualTo(Calibration.ROUND_TRIP_MS / 2.0);
    }

    @Test
    void aBackendIsNotOnThePath() {
        assertThat(lostShare(TRIALS.get("backend"))).isZero();
    }

    @Test
    void packetsAreNoLargerThanOnEthernet() {
        Calibration.Trial trial = TRIALS.get("large");

        assertThat(trial.received()).isEqualTo(trial.sent());
        assertThat(trial.path().packets()).isEqualTo(3L * trial.sent());
    }
}
