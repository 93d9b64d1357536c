package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.PlanInfo;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Study;
import dev.pushbench.lab.result.TargetInfo;
import dev.pushbench.lab.result.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A result made up for a test. */
public final class MadeResult {
    private final List<RunResult> runs = new ArrayList<>();
    private final List<Capacity> capacities = new ArrayList<>();
    private String name = "made up";
    private String cpu = "Test CPU";
    private Integer audience;
    private Study study;
    private Instant start = Instant.EPOCH;
    private List<TargetInfo> targets;
    private Objective objective = new Objective("p99", 1000, 0, 0, 0);

    public MadeResult with(List<RunResult> more) {
        runs.addAll(more);
        return this;
    }

    public MadeResult with(MadeRun run) {
        return with(List.of(run.build()));
    }

    public MadeResult capacity(String scenario, String transport, int repeat, int clients, Capacity.Limit limit) {
        boolean atLeast = limit == Capacity.Limit.GENERATOR || limit == Capacity.Limit.SEARCH_RANGE;
        capacities.add(new Capacity(
                scenario, transport, "pushbench", "cursor", "", repeat, clients, atLeast, limit, null, "p99 was 2 s"));
        return this;
    }

    public MadeResult capacity(Capacity search) {
        capacities.add(search);
        return this;
    }

    public MadeResult named(String name) {
        this.name = name;
        return this;
    }

    public MadeResult onDay(int day) {
        start = Instant.EPOCH.plus(Duration.ofDays(day));
        return this;
    }

    public MadeResult on(String cpu) {
        this.cpu = cpu;
        return this;
    }

    public MadeResult audience(int audience) {
        this.audience = audience;
        return this;
    }

    public MadeResult following(Study study) {
        this.study = study;
        return this;
    }

    public MadeResult against(TargetInfo target) {
        targets = List.of(target);
        return this;
    }

    public MadeResult allowingLoss(double share) {
        return judgedBy(new Objective("p99", 1000, share, 0, 0));
    }

    public MadeResult judgedBy(Objective objective) {
        this.objective = objective;
        return this;
    }

    /** Three repeats of a mix, in which only the group "support" takes so long. */
    public static Result mix(int day, double supportMillis) {
        return new MadeResult()
                .onDay(day)
                .with(MadeRun.of("ws", 10)
                        .with("groups", List.of(group("prices", 2), group("support", supportMillis)))
                        .repeats(2, 2.1, 1.9))
                .build();
    }

    private static GroupResult group(String name, double millis) {
        return new GroupResult(
                name,
                "broadcast",
                "ws",
                5,
                0,
                new Objective("p99", 1000, 0, 0, 0),
                Verdict.PASS,
                List.of(),
                new Delivery(500, 500, 0, 0, 0, 0, 0, 0, 0, 0),
                Latency.of(MadeRun.histogram(500, millis), 0),
                null,
                null);
    }

    public Result build() {
        int repeats = runs.stream().mapToInt(RunResult::repeat).max().orElse(1);
        PlanInfo plan = new PlanInfo(
                name, name, name, false, repeats, Map.of("name", name), objective, audience, study, targets, null);
        return new Result(
                Result.FORMAT,
                "1.0",
                "abc1234",
                start,
                true,
                "pushbench run --name " + name,
                plan,
                new Machine("Linux", cpu, 2, 8_000_000_000L, "OpenJDK 17"),
                runs,
                capacities,
                null);
    }

    public Analysis analyse() {
        return new Analysis(build());
    }
}
