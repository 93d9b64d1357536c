package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacklogTest {
    @ParameterizedTest
    @CsvSource({
        "unreliable, 0.02, 3, false",
        "unreliable, 0.02, 300, true",
        "unreliable, 0, 3, true",
        "reliable, 0.02, 3, true",
        "reliable, 0.02, 0, false"
    })
    void datagramsThatThePathDroppedCostNoNewServer(String channel, double loss, long pending, boolean left) {
        RunResult run = MadeRun.of("webrtc", 10)
                .with("settings", Map.of("channel", channel))
                .with("delivery", new Delivery(1000, 1000 - pending, pending, 0, 0, 0, 0, 0, 0, pending))
                .with("hardship", new Hardship(new Distance(50, 0, null, loss, null), List.of(), null))
                .build();

        assertThat(Backlog.isLeftBy(run, Objective.FLAWLESS)).isEqualTo(left);
    }
}
