package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.MadeResult;
import dev.pushbench.lab.analysis.MadeRun;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.plan.GroupSpec;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.report.Answer;
import dev.pushbench.lab.report.Gate;
import dev.pushbench.lab.report.Outline;
import dev.pushbench.lab.report.console.ResultTable;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.ResultFile;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A search, a sizing and their report, on a made-up server whose chat slows down with its clients. */
class MixSearchTest {
    private static final RunSpec FIRST = Specs.run(
            "search=100..20000 transports=ws objective=p99=10ms",
            "mix=[{name: prices, share: 80%, objective: {p99: 1s}}, {name: talk, scenario: chat, objective: {p99: 100ms}}]");

    private final List<RunResult> steps = new ArrayList<>();

    private static GroupResult group(GroupSpec group, double millis) {
        Objective objective = group.spec().settings().objective();
        boolean late = millis > objective.limitMs();
        return new GroupResult(
                group.name(),
                group.spec().scenarioName(),
                "ws",
                group.spec().clients(),
                0,
                objective,
                late ? Verdict.FAIL : Verdict.PASS,
                late ? List.of("p99 is too high") : List.of(),
                new Delivery(500, 500, 0, 0, 0, 0, 0, 0, 0, 0),
                Latency.of(MadeRun.histogram(500, millis), 0),
                null,
                null);
    }

    private RunResult step(RunSpec spec) {
        GroupSpec talk = spec.groups().get(1);
        List<GroupResult> groups = List.of(
                group(spec.groups().get(0), 200), group(talk, talk.spec().clients() / 2.0));
        MadeRun run = MadeRun.of("ws", spec.clients())
                .in("mix", "")
                .latency(200)
                .cpu(0.99, 1)
                .with("groups", groups);
        if (groups.get(1).verdict() == Verdict.FAIL) {
            run.late().with("reasons", List.of("talk: p99 is too high"));
        }
        steps.add(run.build());
        return run.build();
    }

    private Result searched() {
        Capacity capacity = new PlannedSearch(FIRST).run(this::step, new Preflight(1 << 20, 1 << 20, 1L << 40));
        return new MadeResult()
                .with(steps)
                .capacity(capacity)
                .judgedBy(FIRST.settings().objective())
                .audience(10_000)
                .build();
    }

    @Test
    void scalesEveryGroupAndNamesTheOneThatGaveOut(@TempDir Path folder) {
        ResultFile.write(folder, searched());
        Result result = ResultFile.read(folder);
        Capacity capacity = result.capacities().get(0);

        assertThat(result.runs())
                .isEqualTo(steps)
                .allSatisfy(run ->
                        assertThat((double) run.groups().get(0).clients()).isCloseTo(0.8 * run.clients(), within(1.0)));
        assertThat(capacity.clients()).isBetween(900, 1002);
        assertThat(capacity.group()).isEqualTo("talk");
        assertThat(Answer.lines(result))
                .anyMatch(line -> line.matches(".*ws holds .*, and talk missed its objective first\\."))
                .anyMatch(line ->
                        line.matches(".*10,000 clients on ws need .*, and talk missed its objective first\\)\\."));
    }

    @Test
    void sizesAChatByTheSquareOfItsClientsAndABroadcastInStep() {
        Result result = searched();
        double times = 10_000.0 / result.capacities().get(0).clients();

        assertThat(new Analysis(result).sizings(new Workload("mix", "")).get(0).cores())
                .isEqualTo(Math.ceil(times * times / 2 + times / 2));
    }

    @Test
    void showsTheGroupsSideBySideAndChecksEachByItsOwnObjective() {
        Result result = new MadeResult()
                .with(List.of(step(FIRST.with(Setting.CLIENTS, "2000"))))
                .judgedBy(FIRST.settings().objective())
                .build();

        assertThat(ResultTable.lines(result))
                .anyMatch(line -> line.matches(" +prices +1,600 +200 +200 +0 +0 +0 +pass"))
                .anyMatch(line -> line.matches(" +talk +400 +200 +200 +0 +0 +0 +fail"));
        assertThat(Outline.of(new Analysis(result)).toString())
                .contains("p99 within 1,000 ms", "p99 within 100 ms", "missed the objective for talk");
        assertThat(Gate.of(result).get(1).checks())
                .extracting(Gate.Check::name, Gate.Check::status)
                .containsExactly(
                        tuple("prices meets its objective", Gate.Status.PASSED),
                        tuple("talk meets its objective", Gate.Status.FAILED),
                        tuple("no other fault", Gate.Status.PASSED));
    }
}
