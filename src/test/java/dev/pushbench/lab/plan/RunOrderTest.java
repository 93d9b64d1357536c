package dev.pushbench.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pushbench.lab.Specs;
import dev.pushbench.lab.result.ResultFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunOrderTest {
    private static final Path RELEASED_DEFAULT = Path.of("src/test/releases/2ae2afa/results/default.json");

    private static List<Settings> repeat(Plan plan, int repeat) {
        return plan.runs().stream()
                .filter(run -> run.repeat() == repeat)
                .map(RunSpec::settings)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "headers=minimal,browser",
                "tls=false,true engines=cursor,reactor",
                "compression=off,message size=1KB,8KB clients=10,20",
                "http2=false,true network=lan,mobile",
                "search=10..100 headers=minimal,browser"
            })
    void anyTwoRunsThatDifferInOneThingChangePlaces(String sweep) {
        Plan plan = Specs.plan("scenario=broadcast transports=ws,sse repeats=2", sweep);
        List<Settings> first = repeat(plan, 1);
        List<Settings> second = repeat(plan, 2);

        assertThat(second).containsExactlyInAnyOrderElementsOf(first);
        for (Settings one : first) {
            for (Settings later : first.subList(first.indexOf(one) + 1, first.size())) {
                List<Setting> differences = Stream.of(Setting.values())
                        .filter(setting -> !one.find(setting).equals(later.find(setting)))
                        .toList();
                if (differences.size() == 1) {
                    assertThat(second.indexOf(later) < second.indexOf(one))
                            .as("%s", differences)
                            .isEqualTo(differences.get(0) != Setting.CLIENTS);
                }
            }
        }
    }

    @Test
    void runsThatShareAServerStayTogether() {
        List<RunSpec> runs = Specs.plan("transports=ws,sse tls=false,true headers=minimal,browser repeats=3")
                .runs();

        for (int start = 0; start < runs.size(); start += 8) {
            assertThat(runs.subList(start, start + 8).stream()
                            .map(RunSpec::serverSettings)
                            .distinct())
                    .hasSize(1);
        }
    }

    @Test
    void aBareCommandRepeatsTheReleasedRunsThreeTimes() {
        Plan plan = Planner.plan(new Options(Map.of()));

        assertThat(plan.runs()).hasSize(24);
        assertThat(plan.runs().subList(0, 8).stream().map(RunSpec::id))
                .isEqualTo(ResultFile.read(RELEASED_DEFAULT).runs().stream()
                        .map(run -> run.id())
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"clients=100", "name=mine", "seed=1"})
    void anySettingBringsBackThePlainDefaults(String option) {
        assertThat(Specs.plan(option).runs())
                .hasSize(8)
                .allMatch(run -> run.settings().text(Setting.DURATION).equals("10s"));
    }

    @Test
    void aBareCommandStillResumesAReleasedResult() {
        String released = ResultFile.read(RELEASED_DEFAULT).plan().fingerprint();
        Predicate<Plan> isBegun = plan -> plan.info().fingerprint().equals(released);

        assertThat(Planner.plan(new Options(Map.of()), isBegun)).matches(isBegun);
        assertThat(Planner.plan(new Options(Map.of()))).doesNotMatch(isBegun);
    }

    @Test
    void aServerCannotBeBothKeptAndFresh() {
        assertThatThrownBy(() -> Specs.plan("keep-server=true fresh-server=true"))
                .hasMessageStartingWith("keep-server:");
    }
}
