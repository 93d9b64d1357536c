package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Absence;
import org.junit.jupiter.api.Test;

class TargetRegistryTest {
    private static Plan fit(String options) {
        Plan plan = Specs.plan("scenario=broadcast transports=sockjs", options);
        return new TargetRegistry(plan).fit(plan);
    }

    @Test
    void sockJsRunsOnlyWhereTheEngineOrTheTargetHasIt() {
        Plan plan = fit("engines=cursor,servlet targets=pushbench,spring-stomp");

        assertThat(plan.cells())
                .extracting(RunSpec::title)
                .containsExactly("broadcast sockjs servlet x100", "broadcast spring-stomp/sockjs x100");
        assertThat(plan.absences()).containsExactly(new Absence("broadcast", "", "pushbench", "cursor", "sockjs"));
        assertThatThrownBy(() -> fit("engines=reactor")).hasMessageEndingWith("set engines to servlet");
        assertThatThrownBy(() -> fit("targets=cluster")).hasMessageEndingWith("has no 'sockjs'");
        assertThatThrownBy(() -> fit("engines=servlet tls=true")).hasMessageContaining("servlet engine has no tls");
    }
}
