package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;

/** What must hold for any result. Each is made from a seed: a few contenders, whose repeats may be spoiled. */
@PropertyDefaults(tries = 150)
class AnalysisPropertiesTest {
    private static final List<String> TRANSPORTS = List.of("ws", "sse", "long-poll", "poll");

    private static List<RunResult> runs(long seed) {
        Random random = new Random(seed);
        List<RunResult> runs = new ArrayList<>();
        for (String transport : TRANSPORTS.subList(0, 2 + random.nextInt(3))) {
            double typical = Math.pow(5, random.nextInt(4));
            int spoiled = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0;
            for (int repeat = 1; repeat <= 3; repeat++) {
                MadeRun run = MadeRun.of(transport, 10)
                        .repeat(repeat)
                        .cpu(0.1 + random.nextInt(3) * 0.02 + 0.1 * transport.length(), 1)
                        .latency(typical * (1 + random.nextDouble() / 10));
                runs.add((repeat > spoiled ? run : random.nextBoolean() ? run.doubted() : run.verdict(Verdict.INVALID))
                        .build());
            }
        }
        return runs;
    }

    private static Analysis analyse(List<RunResult> runs) {
        return new MadeResult().with(runs).analyse();
    }

    private static List<Ranking> rankings(Analysis analysis) {
        return analysis.rankings(analysis.workloads().get(0));
    }

    private static List<String> chosen(Analysis analysis) {
        return analysis.choice(analysis.workloads().get(0)).stream()
                .flatMap(choice -> choice.best().stream())
                .map(cell -> cell.contender().transport())
                .sorted()
                .toList();
    }

    @Property(seed = "12")
    void nobodyWinsIsPlacedOrIsChosenWhileARivalIsUnmeasured(@ForAll long seed) {
        Analysis analysis = analyse(runs(seed));
        boolean unmeasured =
                analysis.cells().stream().anyMatch(cell -> cell.runs().stream().allMatch(RunResult::isDoubted));

        assertThat(chosen(analysis).isEmpty()).isEqualTo(unmeasured);
        for (Ranking ranking : rankings(analysis)) {
            assertThat(ranking.finding() == Ranking.Finding.INCOMPLETE).isEqualTo(unmeasured);
            assertThat(unmeasured && ranking.hasPlaces()).isFalse();
        }
    }

    @Property(seed = "12")
    void placesFollowTheFigures(@ForAll long seed) {
        for (Ranking ranking : rankings(analyse(runs(seed)))) {
            if (ranking.hasPlaces()) {
                assertThat(ranking.place(ranking.ranked().get(0))).isOne();
                assertThat(ranking.ranked())
                        .filteredOn(cell -> ranking.place(cell) == 1)
                        .isSubsetOf(ranking.leaders());
            }
        }
    }

    @Property(seed = "12")
    void whatARunInDoubtMeasuredMovesNoRanking(@ForAll long seed) {
        List<RunResult> runs = runs(seed);
        List<RunResult> slower = runs.stream()
                .map(run -> run.isDoubted()
                        ? MadeRun.of(run.transport(), 10)
                                .repeat(run.repeat())
                                .cpu(run.server().cpuCores(), 1)
                                .verdict(run.verdict())
                                .doubted()
                                .latency(900)
                                .build()
                        : run)
                .toList();

        assertThat(order(analyse(slower))).isEqualTo(order(analyse(runs)));
        assertThat(chosen(analyse(slower))).isEqualTo(chosen(analyse(runs)));
    }

    private static List<Object> order(Analysis analysis) {
        return rankings(analysis).stream()
                .<Object>map(ranking -> List.of(
                        ranking.finding(),
                        ranking.ranked().stream().map(Cell::contender).toList()))
                .toList();
    }

    @Property(seed = "12")
    void theOrderOfTheRunsChangesNoConclusion(@ForAll long seed) {
        List<RunResult> shuffled = runs(seed);
        Collections.shuffle(shuffled, new Random(seed));

        assertThat(chosen(analyse(shuffled))).isEqualTo(chosen(analyse(runs(seed))));
    }

    @Property(seed = "12", tries = 30)
    void noFigureDependsOnTheLengthOfASilentDrain(@ForAll @IntRange(min = 1, max = 60) int seconds) {
        RunResult brief = MadeRun.of("ws", 10).pending(1, 0).build();
        RunResult lengthy = MadeRun.of("ws", 10).pending(1, seconds).build();

        assertThat(Metric.OUTBOUND.of(brief)).isPositive();
        assertThat(Metric.NETWORK.of(lengthy)).isEqualTo(Metric.NETWORK.of(brief));
        assertThat(Metric.ALL)
                .allSatisfy(metric -> assertThat(metric.of(lengthy)).isEqualTo(metric.of(brief)));
    }
}
