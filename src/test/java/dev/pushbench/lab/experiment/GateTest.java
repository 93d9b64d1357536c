package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
    @ParameterizedTest
    @CsvSource({
        "search=10..20, 0, 1, true",
        "search=10..20, 1, 0, false",
        "clients=10, 0, 1, true",
        "clients=10, 1, 0, true"
    })
    void onlyLossInASearchIsExcusedAmongBadClients(String size, int lost, int duplicated, boolean fails) {
        Delivery audit = new Delivery(100, 100 - lost, lost, duplicated, 0, 0, 0, lost, 0, 0);
        RunResult run = MadeRun.of("ws", 10)
                .verdict(Verdict.FAIL)
                .with("hardship", new Hardship(null, List.of(new BadClients("dropping", 1, audit, null, null)), null))
                .build();

        assertThat(Gate.objection(Specs.plan("scenario=broadcast dropping-clients=10%", size), run)
                        .isPresent())
                .isEqualTo(fails);
    }
}
