package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Recovery;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.result.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailurePolicyTest {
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

        assertThat(FailurePolicy.of(Specs.plan("scenario=broadcast dropping-clients=10%", size))
                        .objection(run)
                        .isPresent())
                .isEqualTo(fails);
    }

    @ParameterizedTest
    @CsvSource({"0, 10, false", "1, 10, true", "0, 0, true"})
    void aTruncatedReplyFailsThoughNoTokenWasLostAndSoDoesARunWithNoToken(int truncated, int tokens, boolean fails) {
        RunResult run = MadeRun.of("sse", 10)
                .with("streams", new Streams(5, 5 - truncated, truncated, 0, tokens, true))
                .build();

        assertThat(FailurePolicy.of(Specs.plan("scenario=stream"))
                        .objection(run)
                        .isPresent())
                .isEqualTo(fails);
    }

    @Test
    void aNewcomerThatWasTurnedAwayFailsThoughNoMessageWasLost() {
        RunResult run = MadeRun.of("ws", 10)
                .verdict(Verdict.FAIL)
                .with("connectMs", Latency.of(MadeRun.histogram(9, 1), 1))
                .build();

        assertThat(FailurePolicy.of(Specs.plan("scenario=broadcast stay=1s")).objection(run))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"2, false", "1, true"})
    void aClientThatNeverReturnsFailsAnEmbeddedRunThoughNoPublishWasRefused(int reconnects, boolean fails) {
        RunResult run = MadeRun.of("ws", 10)
                .verdict(Verdict.FAIL)
                .with("recovery", new Recovery(2, reconnects, 0, null))
                .build();

        assertThat(FailurePolicy.of(Specs.plan("scenario=broadcast"))
                        .objectionBesidesRefusals(run)
                        .isPresent())
                .isEqualTo(fails);
    }

    private static MadeRun invalid(String transport, int clients) {
        return MadeRun.of(transport, clients).late().verdict(Verdict.INVALID);
    }

    private static List<String> objections(Plan plan, Result result) {
        return FailurePolicy.of(plan).findings(result).stream()
                .flatMap(finding -> finding.objection().stream())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"delivery, true", "objective, true", "never, false"})
    void aPlanWhoseRunsAreAllInvalidFailsUnlessItNeverDoes(String failOn, boolean fails) {
        Plan plan = Specs.plan("fail-on=" + failOn);
        Result result = new MadeResult()
                .with(invalid("ws", 10))
                .with(invalid("sse", 10))
                .build();

        assertThat(FailurePolicy.of(plan).nothingMeasured(result).isPresent()).isEqualTo(fails);
        assertThat(objections(plan, result).isEmpty()).isNotEqualTo(fails);
    }

    @Test
    void oneValidRunIsAMeasurement() {
        Result result = new MadeResult()
                .with(invalid("ws", 10))
                .with(MadeRun.of("sse", 10))
                .build();

        assertThat(objections(Specs.plan(), result)).isEmpty();
    }

    @Test
    void aFaultComesBeforeTheLackOfAMeasurement() {
        Result result = new MadeResult()
                .with(MadeRun.of("ws", 10).losing(3).verdict(Verdict.INVALID))
                .build();

        assertThat(FailurePolicy.of(Specs.plan()).nothingMeasured(result)).isEmpty();
        assertThat(objections(Specs.plan(), result)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"INVALID, true, no step could be measured", "FAIL, false, no number of clients met the objective"})
    void aSearchFindsNoCapacityOnlyIfOneOfItsOwnStepsFailed(Verdict last, boolean unmeasured, String objection) {
        Plan plan = Specs.plan("scenario=broadcast search=4..20");
        Result result = new MadeResult()
                .with(invalid("ws", 4))
                .with(MadeRun.of("ws", 1).late().verdict(last))
                .capacity("broadcast", "ws", 1, 0, Capacity.Limit.GENERATOR)
                .with(MadeRun.of("sse", 20))
                .capacity("broadcast", "sse", 1, 20, Capacity.Limit.SEARCH_RANGE)
                .build();

        assertThat(FailurePolicy.of(plan).nothingMeasured(result).isPresent()).isEqualTo(unmeasured);
        assertThat(objections(plan, result)).first().asString().startsWith(objection);
    }
}
