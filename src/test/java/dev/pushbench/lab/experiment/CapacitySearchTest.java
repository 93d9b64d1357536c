package dev.pushbench.lab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.run.Results;
import dev.pushbench.lab.target.ChildServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class CapacitySearchTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Preflight ROOMY = new Preflight(1 << 20, 1 << 20, 1L << 40);
    private static final RunSpec FIRST = Specs.run("scenario=broadcast search=500..20000 objective=p99=100ms");

    private final List<String> steps = new ArrayList<>();

    private Capacity search(Preflight machine, Function<RunSpec, RunResult> server) {
        return new PlannedSearch(FIRST)
                .run(
                        spec -> {
                            steps.add(spec.clients() + (spec.attempt() == 1 ? "" : " again"));
                            return server.apply(spec);
                        },
                        machine);
    }

    private static RunResult step(RunSpec spec, Verdict verdict, int p99Millis, double cpuCores) {
        Histogram micros = new Histogram(3);
        micros.recordValue(p99Millis * 1000L);
        ObjectNode run = JSON.valueToTree(Results.unmeasured(spec, "too slow"));
        run.put("verdict", verdict.label()).putNull("error").set("latencyMs", JSON.valueToTree(Latency.of(micros, 0)));
        run.putObject("server").put("cores", 1).put("pinned", true).put("cpuCores", cpuCores);
        return JSON.treeToValue(run, RunResult.class);
    }

    private static Function<RunSpec, RunResult> holding(int clients, Verdict beyond, double cpuCores) {
        return spec -> spec.clients() <= clients ? step(spec, Verdict.PASS, 10, 1) : step(spec, beyond, 900, cpuCores);
    }

    @Test
    void doublesAndThenHalvesUntilWithinThePrecision() {
        Capacity capacity = search(ROOMY, holding(3100, Verdict.FAIL, 0.99));

        assertThat(steps).containsExactly("500", "1000", "2000", "4000", "3000", "3500", "3250", "3000 again");
        assertThat(capacity.clients()).isEqualTo(3000);
        assertThat(capacity.run()).isEqualTo("broadcast ws x3000 #1");
        assertThat(capacity.detail()).isEqualTo("at 3,250 clients: too slow");
    }

    @Test
    void takesShortStepsWhereLatencyNearsTheLimit() {
        Capacity capacity = search(
                ROOMY,
                spec -> step(spec, spec.clients() <= 2500 ? Verdict.PASS : Verdict.FAIL, spec.clients() / 25, 1));

        assertThat(steps).containsExactly("500", "1000", "2000", "2498", "2747", "2747 again", "2498 again");
        assertThat(capacity.clients()).isEqualTo(2498);
    }

    @Test
    void passesNearTheLimitLengthenTheStepsByDegrees() {
        search(
                ROOMY,
                spec -> spec.clients() <= 700 ? step(spec, Verdict.PASS, 99, 1) : step(spec, Verdict.FAIL, 900, 1));

        assertThat(steps).startsWith("500", "550", "660", "923", "791");
    }

    @Test
    void aLatencyThatIsAlwaysNearTheLimitDoesNotMakeItCreep() {
        assertThat(search(ROOMY, spec -> step(spec, Verdict.PASS, 99, 1)).clients())
                .isEqualTo(20_000);
        assertThat(steps).hasSizeLessThan(17);
    }

    @ParameterizedTest
    @CsvSource({
        "3100, FAIL, 0.99, 3000, false, SERVER_CPU",
        "3100, FAIL, 0.3, 3000, false, OTHER",
        "3100, INVALID, 0.99, 3000, true, GENERATOR",
        "99999, FAIL, 1, 20000, true, SEARCH_RANGE",
        "0, FAIL, 0.1, 0, false, OTHER"
    })
    void saysWhatGaveOut(
            int holds, Verdict beyond, double cpuCores, int clients, boolean atLeast, Capacity.Limit limit) {
        assertThat(search(ROOMY, holding(holds, beyond, cpuCores)))
                .extracting(Capacity::clients, Capacity::atLeast, Capacity::limit)
                .containsExactly(clients, atLeast, limit);
    }

    @ParameterizedTest
    @CsvSource({
        "scenario=broadcast slow-clients=10%, 2",
        "scenario=broadcast slow-clients=10% stalled-clients=10%, 3",
        "scenario=mesh, 2"
    })
    void goesNoLowerThanLeavesSomeoneToMeasure(String options, int fewest) {
        List<Integer> sizes = new ArrayList<>();

        Capacity capacity = new PlannedSearch(Specs.run(options, "search=20..100"))
                .run(
                        spec -> {
                            sizes.add(spec.clients());
                            return step(spec, Verdict.FAIL, 9000, 1);
                        },
                        ROOMY);

        assertThat(sizes).containsExactly(20, 5, fewest);
        assertThat(capacity.clients()).isZero();
    }

    @Test
    void stopsAtTheLimitOnOpenFiles() {
        assertThat(search(new Preflight(4096, 1 << 20, 1L << 40), holding(99_999, Verdict.FAIL, 1)))
                .extracting(Capacity::clients, Capacity::atLeast, Capacity::limit)
                .containsExactly(3795, true, Capacity.Limit.FILE_LIMIT);
    }

    @Test
    void aServerThatDiesOfMemoryIsTheLimit() {
        Capacity capacity = search(
                ROOMY,
                spec -> spec.clients() <= 1000
                        ? step(spec, Verdict.PASS, 1, 1)
                        : Results.unmeasured(spec, "the server " + ChildServer.OUT_OF_MEMORY));

        assertThat(capacity)
                .extracting(Capacity::clients, Capacity::limit)
                .containsExactly(1000, Capacity.Limit.SERVER_MEMORY);
    }

    @Test
    void aLuckyPassIsNotReported() {
        Capacity capacity = search(
                ROOMY,
                spec -> spec.clients() == 3000 && spec.attempt() == 1
                        ? step(spec, Verdict.PASS, 10, 1)
                        : holding(2600, Verdict.FAIL, 1).apply(spec));

        assertThat(steps).endsWith("3250", "3000 again", "2500", "2750", "2500 again");
        assertThat(capacity.clients()).isEqualTo(2500);
    }

    @Property(seed = "12", tries = 200)
    void theCapacityPassedTwiceInThreeTriesAtMost(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 25_000) int edge) {
        Random noise = new Random(seed);
        List<RunResult> runs = new ArrayList<>();
        Capacity capacity = search(ROOMY, spec -> {
            int p99 = (int) (100.0 * spec.clients() / edge * (0.7 + 0.6 * noise.nextDouble()));
            runs.add(step(spec, p99 <= 100 ? Verdict.PASS : Verdict.FAIL, p99, 1));
            return runs.get(runs.size() - 1);
        });
        List<RunResult> atCapacity =
                runs.stream().filter(run -> run.clients() == capacity.clients()).toList();

        assertThat(runs).extracting(RunResult::id).doesNotHaveDuplicates();
        assertThat(atCapacity).hasSizeLessThanOrEqualTo(3);
        assertThat(atCapacity)
                .filteredOn(run -> run.verdict() == Verdict.PASS)
                .hasSize(capacity.clients() == 0 ? 0 : 2);
    }

    @Test
    void aNearMissGetsASecondTry() {
        search(
                ROOMY,
                spec -> spec.clients() == 1000 && spec.attempt() == 1
                        ? step(spec, Verdict.FAIL, 120, 1)
                        : step(spec, Verdict.PASS, 10, 1));

        assertThat(steps).startsWith("500", "1000", "1000 again", "2000");
    }
}
