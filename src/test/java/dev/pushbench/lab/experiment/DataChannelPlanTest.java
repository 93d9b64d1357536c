package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Delivery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataChannelPlanTest {
    @ParameterizedTest
    @CsvSource({"reliable,1 lost;1 duplicated;1 reordered", "unordered,1 lost;1 duplicated", "unreliable,1 duplicated"})
    void onlyWhatAChannelPromisesCanBeAFault(String channel, String faults) {
        Plan plan = Specs.plan("scenario=chat transports=webrtc channel=" + channel);
        RunSpec run = plan.runs().get(0);
        Delivery delivery = new Delivery(10, 9, 1, 1, 1, 0, 0, 1, 0, 0);

        assertThat(run.settings().objective().faults(delivery))
                .containsExactly(faults.split(";", -1))
                .isEqualTo(plan.settings().objective().of(run.ownSettings()).faults(delivery));
    }

    @Test
    void otherTransportsAreNeitherSweptNorExcusedByIt() {
        assertThat(Specs.plan("scenario=chat transports=ws,webrtc channel=unordered,unreliable")
                        .runs())
                .map(RunSpec::title)
                .containsExactlyInAnyOrder(
                        "chat ws x100", "chat webrtc x100 channel=unordered", "chat webrtc x100 channel=unreliable");
    }

    @ParameterizedTest
    @CsvSource({
        "channel=unreliable,no effect",
        "scenario=mesh transports=ws,webrtc only",
        "scenario=chat transports=webrtc size=257KB,256KB",
        "scenario=gateway gateway=demultiplex size=26KB,256KB",
        "transports=webrtc engines=reactor,engines=cursor"
    })
    void anImpossiblePlanIsRefused(String options, String cause) {
        assertThatThrownBy(() -> Specs.plan(options)).hasMessageContaining(cause);
    }

    @Test
    void aRunWhoseResidueWouldFillTheHeapIsRefused() {
        Preflight machine = new Preflight(100_000, 100_000, 1L << 30);

        assertThat(machine.memoryObstacle(Specs.run("transports=webrtc duration=1m")))
                .isEmpty();
        assertThat(machine.memoryObstacle(Specs.run("transports=webrtc duration=10m")))
                .hasValueSatisfying(text -> assertThat(text).contains("rate or duration"));
    }
}
