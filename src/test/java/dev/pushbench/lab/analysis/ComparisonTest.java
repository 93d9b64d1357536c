package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.analysis.Change.Outcome;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
    private static final Result BASE = result(2.0, 2.1, 1.9);

    @Test
    void passesNoiseAndCatchesFiveMilliseconds() {
        assertThat(outcome(BASE, result(2.2, 1.9, 2.0))).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(BASE, result(7.2, 6.9, 7.0))).isEqualTo(Outcome.WORSE);
    }

    @Test
    void aSmallGroupThatSlowsDownIsFoundThoughTheWholeIsLevel() {
        Comparison comparison = new Comparison(MadeResult.mix(0, 2), MadeResult.mix(1, 40), new Tolerances(List.of()));

        assertThat(comparison.changes())
                .filteredOn(change -> change.outcome() == Outcome.WORSE)
                .extracting(change -> ((Change.Figure) change).label())
                .containsExactly("support: p50", "support: p99");
    }

    @Test
    void aTrendFollowsEachGroup() {
        List<Digest> days = IntStream.range(0, 6)
                .mapToObj(day -> Digest.of("day " + day, new Analysis(MadeResult.mix(day, day < 3 ? 2 : 40))))
                .toList();

        assertThat(History.of(days, new Tolerances(List.of())).courses())
                .filteredOn(course -> !course.shifts().isEmpty())
                .extracting(
                        History.Course::label, course -> course.shifts().get(0).result())
                .containsExactly(tuple("support: p50", 3), tuple("support: p99", 3));
    }

    @Test
    void cannotTellWhenNoiseCouldExplainTheChange() {
        assertThat(outcome(BASE, result(2, 3, 30))).isEqualTo(Outcome.UNCLEAR);
        assertThat(outcome(result(2), result(70))).isEqualTo(Outcome.UNCLEAR);
        assertThat(outcome(result(2), result(2.1))).isEqualTo(Outcome.PROBABLY_WITHIN);
    }

    @Test
    void aToleranceReplacesTheDefault() {
        Result slower = result(2.9, 3.0, 2.8);

        assertThat(outcome(BASE, slower)).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(BASE, slower, "p99=20%")).isEqualTo(Outcome.WORSE);
        assertThat(outcome(BASE, slower, "P99 = 20% + 1 ms")).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(BASE, result(70, 71, 72), "p50=off", "p99=off")).isEqualTo(Outcome.WITHIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p99", "p98=1%", "p99=", "p99=20", "p99=-1%", "cpu=5ms", "p99=1%+"})
    void refusesABadTolerance(String setting) {
        assertThatThrownBy(() -> new Tolerances(List.of(setting)))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("20%");
    }

    @Test
    void oneNewLostMessageOrFaultyRunIsARegression() {
        assertThat(outcome(
                        BASE,
                        new MadeResult()
                                .with(MadeRun.of("ws", 10).verdict(Verdict.FAIL))
                                .build()))
                .isEqualTo(Outcome.WORSE);
        assertThat(outcome(
                        BASE,
                        new MadeResult().with(MadeRun.of("ws", 10).losing(1)).build()))
                .isEqualTo(Outcome.WORSE);
        assertThat(outcome(
                        BASE,
                        new MadeResult()
                                .with(MadeRun.of("ws", 10).broken("the server ended"))
                                .build()))
                .isEqualTo(Outcome.WORSE);
    }

    @Test
    void knownLossIsARegressionOnlyWhenItGrows() {
        assertThat(outcome(losing(100), losing(110))).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(losing(100), losing(300))).isEqualTo(Outcome.WORSE);
    }

    @Test
    void invalidOrUnfinishedRunsNeitherPassNorFail() {
        Result invalid = new MadeResult()
                .with(MadeRun.of("ws", 10).verdict(Verdict.INVALID).repeats(50, 50, 50))
                .build();

        assertThat(outcome(BASE, invalid)).isEqualTo(Outcome.UNCLEAR);
        assertThat(outcome(BASE, BASE.stoppedBy("interrupted"))).isEqualTo(Outcome.UNCLEAR);
    }

    @Test
    void lossThatTheGeneratorCannotExplainIsARegressionInAnInvalidRunToo() {
        assertThat(outcome(BASE, invalid(MadeRun.of("ws", 10).losing(9)))).isEqualTo(Outcome.WORSE);
        assertThat(outcome(BASE, invalid(MadeRun.of("ws", 10).pending(9, 4)))).isEqualTo(Outcome.WORSE);
        assertThat(outcome(BASE, invalid(MadeRun.of("ws", 10).pending(9, 0)))).isEqualTo(Outcome.UNCLEAR);
    }

    @Test
    void anInvalidRunOnEitherSideHidesNoLoss() {
        Result oneInvalid = new MadeResult()
                .with(MadeRun.of("ws", 10).repeats(2, 2.1))
                .with(MadeRun.of("ws", 10).repeat(3).losing(9).verdict(Verdict.INVALID))
                .build();

        assertThat(outcome(BASE, oneInvalid)).isEqualTo(Outcome.WORSE);
        assertThat(outcome(invalid(MadeRun.of("ws", 10)), losing(5))).isEqualTo(Outcome.WORSE);
    }

    @Test
    void aLatencyInDoubtIsNeverWorseAndIsNoBaseline() {
        assertThat(outcome(BASE, doubted(700, 701, 702))).isEqualTo(Outcome.UNCLEAR);
        assertThat(outcome(BASE, doubted(2, 2.1, 2))).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(doubted(700, 701, 702), result(600, 601, 602))).isEqualTo(Outcome.UNCLEAR);
    }

    private static Result invalid(MadeRun run) {
        return new MadeResult().with(run.verdict(Verdict.INVALID)).build();
    }

    private static Result doubted(double... millis) {
        return new MadeResult()
                .with(MadeRun.of("ws", 10).doubted().repeats(millis))
                .build();
    }

    @Test
    void judgesSearchesByCapacityAndNotByTheirOverloadedSteps() {
        Result base = search(4000, Capacity.Limit.SERVER_CPU, 0);

        assertThat(outcome(base, search(4000, Capacity.Limit.SERVER_CPU, 77))).isEqualTo(Outcome.WITHIN);
        assertThat(outcome(base, search(2000, Capacity.Limit.SERVER_CPU, 0))).isEqualTo(Outcome.WORSE);
        assertThat(outcome(base, search(2000, Capacity.Limit.GENERATOR, 0))).isEqualTo(Outcome.UNCLEAR);
        assertThat(outcome(search(4000, Capacity.Limit.GENERATOR, 0), search(3900, Capacity.Limit.SERVER_CPU, 0)))
                .isEqualTo(Outcome.UNCLEAR);
    }

    @Test
    void refusesResultsWithNothingInCommon() {
        Result other = new MadeResult().with(MadeRun.of("sse", 10)).build();

        assertThatThrownBy(() -> outcome(BASE, other))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("nothing to compare");
    }

    @Test
    void lossThatTheTransportExcusesIsAFigureLikeAnyOther() {
        Result none = datagrams(0, 0, 0, 0);
        Result stray = datagrams(1, 0, 1, 0);

        assertThat(outcome(none, stray)).isLessThan(Outcome.WORSE);
        assertThat(outcome(none, datagrams(1, 50, 51, 52))).isEqualTo(Outcome.WORSE);
        assertThat(History.of(
                                List.of(Digest.of("a", new Analysis(none)), Digest.of("b", new Analysis(stray))),
                                new Tolerances(List.of()))
                        .courses())
                .anyMatch(course -> course.label().equals("lost messages"))
                .allMatch(course -> course.shifts().isEmpty());
    }

    private static Result datagrams(int day, long... lostInEachRepeat) {
        MadeResult result = new MadeResult().onDay(day);
        for (int repeat = 0; repeat < lostInEachRepeat.length; repeat++) {
            result.with(MadeRun.of("webtransport-datagrams", 10)
                    .losing(lostInEachRepeat[repeat])
                    .with("verdict", Verdict.PASS)
                    .with("reasons", List.of())
                    .with("settings", Map.of("channel", "unreliable"))
                    .with("repeat", repeat + 1));
        }
        return result.build();
    }

    private static Result search(int clients, Capacity.Limit limit, long lostInOverload) {
        return new MadeResult()
                .with(MadeRun.of("ws", clients).repeats(2, 2))
                .with(MadeRun.of("ws", 8000).losing(lostInOverload).repeats(2000, 2000))
                .capacity("broadcast", "ws", 1, clients, limit)
                .capacity("broadcast", "ws", 2, clients, limit)
                .build();
    }

    private static Result losing(long lost) {
        return new MadeResult()
                .with(MadeRun.of("ws", 10).losing(lost).repeats(2, 2, 2))
                .build();
    }

    private static Result result(double... millis) {
        return new MadeResult().with(MadeRun.of("ws", 10).repeats(millis)).build();
    }

    private static Outcome outcome(Result before, Result after, String... tolerances) {
        return new Comparison(before, after, new Tolerances(List.of(tolerances))).outcome();
    }
}
