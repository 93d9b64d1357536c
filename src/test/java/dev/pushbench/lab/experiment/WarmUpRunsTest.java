package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Misbehaviour;
import dev.pushbench.lab.plan.Network;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmUpRunsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scenario=broadcast                          | 0 | 0 | 0 | 0
            scenario=broadcast stalled-clients=0%       | 0 | 0 | 0 | 0
            scenario=broadcast stalled-clients=0%,50%   | 0 | 1 | 0 | 0
            scenario=broadcast network=loopback,mobile  | 0 | 0 | 0 | 1
            plan=storm                                  | 0 | 0 | 1 | 0
            plan=bad-clients                            | 1 | 1 | 1 | 0
            """)
    void aWarmUpMeetsWhatAnyOfItsRunsWill(String options, int slow, int stalled, int dropping, double roundTripMs) {
        List<RunSpec> warmUps =
                WarmUpRuns.of(Specs.plan("transports=ws,sse", options).cells(), false);

        assertThat(warmUps).hasSize(2).allSatisfy(warmUp -> {
            assertThat(Misbehaviour.SLOW.clients(warmUp)).isEqualTo(slow);
            assertThat(Misbehaviour.STALLED.clients(warmUp)).isEqualTo(stalled);
            assertThat(Misbehaviour.DROPPING.clients(warmUp)).isEqualTo(dropping);
            assertThat(Network.distance(warmUp.settings()).roundTripMs()).isEqualTo(roundTripMs);
        });
    }

    @Test
    void aScenarioThatSendsNoMessagesIsGivenNoSize() {
        assertThat(WarmUpRuns.of(List.of(Specs.run("scenario=listen transports=ws")), true))
                .hasSize(2)
                .noneMatch(run -> run.settings().has(Setting.SIZE));
    }
}
