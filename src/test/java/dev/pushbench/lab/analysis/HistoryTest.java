package dev.pushbench.lab.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryTest {

    @Test
    void aStepIsMarkedOnceAndASpikeTwice() {
        assertThat(shifts(repeated(10, 10, 10, 20, 20, 20), "p50")).containsExactly("3 worse");
        assertThat(shifts(repeated(10, 10, 30, 10, 10), "p50")).containsExactly("2 worse", "3 better");
    }

    @Test
    void aDriftInToleratedStepsIsMarked() {
        History history = repeated(10, 10, 10, 10, 10, 10.5, 11, 11.5, 11.8, 12.5, 13);

        assertThat(shifts(history, "p50")).containsExactly("9 worse");
    }

    @Test
    void withOneRepeatAShiftMustLast() {
        assertThat(shifts(single(10, 10.1, 9.9, 30, 10, 10.1), "p50")).isEmpty();
        assertThat(shifts(single(10, 10.1, 9.9, 30, 30.2, 29.9), "p50")).containsExactly("3 worse");
    }

    @Test
    void noiseBeyondTheToleranceIsNoShift() {
        Random random = new Random(1);
        History history = history(IntStream.range(0, 60)
                .mapToObj(day -> ws().repeats(random.doubles(3, 5, 15).toArray()))
                .toList());

        assertThat(shifts(history, "p99")).isEmpty();
    }

    @Test
    void oneLostMessageIsAShift() {
        History history = history(List.of(ws().repeats(2), ws().losing(1).repeats(2), ws().repeats(2)));

        assertThat(shifts(history, "lost messages")).containsExactly("1 worse", "2 better");
        assertThat(history.courses()).extracting(History.Course::label).doesNotContain("duplicated messages");
    }

    @Test
    void whatTheGeneratorCausedIsNoShift() {
        History history = history(List.of(
                ws().repeats(2, 2),
                ws().doubted().repeats(700, 700),
                ws().losing(5).verdict(Verdict.INVALID).repeats(900, 900),
                ws().repeats(2, 2)));

        assertThat(history.courses())
                .isNotEmpty()
                .allMatch(course -> course.shifts().isEmpty());
    }

    @Test
    void runsThatBreakAreAShiftThoughTheyHaveNoFigures() {
        History history = history(
                List.of(ws().repeats(2, 2), List.of(ws().broken("no server").build())));

        assertThat(shifts(history, "failed runs")).containsExactly("1 worse");
    }

    @Test
    void aLowerCapacityIsWorseUnlessItIsOnlyABound() {
        History history = of(Stream.of(
                search(1000, Capacity.Limit.SERVER_CPU),
                search(300, Capacity.Limit.GENERATOR),
                search(500, Capacity.Limit.SERVER_CPU)));

        assertThat(history.courses().get(0).shifts())
                .extracting(History.Shift::result, History.Shift::worse, History.Shift::before, History.Shift::after)
                .containsExactly(tuple(2, true, 1000.0, 500.0));
    }

    @Test
    void refusesResultsWithNothingInCommon() {
        assertThatThrownBy(() ->
                        history(List.of(ws().repeats(2), MadeRun.of("sse", 10).repeats(2))))
                .isInstanceOf(LabException.class)
                .hasMessageContaining("no figure is in two of them");
    }

    private static MadeResult search(int clients, Capacity.Limit limit) {
        return new MadeResult().capacity("chat", "ws", 1, clients, limit).capacity("chat", "ws", 2, clients, limit);
    }

    private static MadeRun ws() {
        return MadeRun.of("ws", 10);
    }

    private static History repeated(double... millis) {
        return history(Arrays.stream(millis)
                .mapToObj(one -> ws().repeats(one - 0.1, one, one + 0.1))
                .toList());
    }

    private static History single(double... millis) {
        return history(Arrays.stream(millis).mapToObj(one -> ws().repeats(one)).toList());
    }

    private static History history(List<List<RunResult>> results) {
        return of(results.stream().map(runs -> new MadeResult().with(runs)));
    }

    private static History of(Stream<MadeResult> results) {
        return History.of(
                results.map(made -> Digest.of("result", made.analyse())).toList(), new Tolerances(List.of()));
    }

    private static List<String> shifts(History history, String label) {
        return history.courses().stream()
                .filter(course -> course.label().equals(label))
                .findFirst()
                .orElseThrow()
                .shifts()
                .stream()
                .map(shift -> shift.result() + (shift.worse() ? " worse" : " better"))
                .toList();
    }
}
