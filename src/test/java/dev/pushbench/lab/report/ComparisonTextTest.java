package dev.pushbench.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.analysis.Tolerances;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.TargetInfo;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTextTest {
    private static Result against(String digest, String runtime) {
        return new MadeResult()
                .against(new TargetInfo("hub", digest, null, runtime, null, "Prometheus"))
                .with(MadeRun.of("ws", 10).repeats(2, 2))
                .build();
    }

    private static List<String> warnings(Result after) {
        return new ComparisonText(new Comparison(against("a", "v20"), after, new Tolerances(List.of()))).warnings();
    }

    @Test
    void warnsOfATargetThatChangedUnderTheSamePlan() {
        assertThat(warnings(against("a", "v20"))).isEmpty();
        assertThat(warnings(against("b", "v20"))).containsExactly("target hub has another file in the new result");
        assertThat(warnings(against("a", "v22"))).containsExactly("target hub has another runtime in the new result");
    }
}
