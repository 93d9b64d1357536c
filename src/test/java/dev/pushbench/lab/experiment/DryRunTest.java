package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.run.Results;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DryRunTest {
    private static final String PLAN =
            "scenario=broadcast transports=ws,sse clients=1 duration=1m idle=0s after=0s warm-up=0s";

    @TempDir
    Path folder;

    private final List<String> lines = new ArrayList<>();

    private void describe(String... options) {
        DryRun.describe(Specs.options(options), line -> lines.add(line.strip()));
    }

    @Test
    void listsTheRunsInOrderWithTheStartOfEachServer() {
        describe(PLAN, "name=mine repeats=2 retention=1s out=" + folder);

        assertThat(lines)
                .containsExactly(
                        "1 min 10 s  broadcast ws x1 #1",
                        "1 min 2 s  broadcast sse x1 #1",
                        "1 min 10 s  broadcast sse x1 #2",
                        "1 min 2 s  broadcast ws x1 #2",
                        "mine: 4 runs, about 4 min 24 s. Nothing was run.");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void leavesOutWhatAnUnfinishedResultHolds() {
        Plan plan = FittedPlan.of(Specs.options(PLAN), lines::add).plan();
        ResultStore.open(folder, plan.info(), "", lines::add)
                .update(result -> result.withRun(Results.unmeasured(plan.runs().get(0), "it broke")));
        lines.clear();

        describe(PLAN, "out=" + folder);

        assertThat(lines).hasSize(2);
        assertThat(lines.get(0)).endsWith("broadcast sse x1 #1");
        assertThat(lines.get(1)).contains("1 run beside the 1 already done");
    }

    @Test
    void saysWhatASearchTriesAndWhatAServerCannotTake() {
        describe("scenario=broadcast transports=ws,sockjs search=10..80");

        assertThat(lines).hasSize(3);
        assertThat(lines.get(0)).contains("broadcast ws x10 #1, a search up to 80 clients in about ");
        assertThat(lines.get(1)).startsWith("Left out").contains("pushbench/sockjs");
        assertThat(lines.get(2)).contains("1 search, about");
    }

    @Test
    void refusesAPlanThatThisMachineCannotRun() {
        assertThatThrownBy(() -> describe("scenario=chat transports=ws clients=100000 rate=1/1m"))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("lower clients");
    }
}
