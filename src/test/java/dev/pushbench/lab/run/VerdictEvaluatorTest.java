package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.result.BadClients;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.result.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictEvaluatorTest {
    private static final Objective P99_100MS = new Objective("p99", 100, 0, 0, 0);

    private static Histogram allAt(int millis) {
        Histogram micros = new Histogram(3);
        micros.recordValueWithCount(millis * 1000L, 100);
        return micros;
    }

    private static VerdictEvaluator.Ruling rule(
            Objective objective, Delivery delivery, int latency, int own, List<Sample> series) {
        return rule(objective, delivery, latency, own, series, 0);
    }

    private static VerdictEvaluator.Ruling rule(
            Objective objective, Delivery delivery, int latency, int own, List<Sample> series, int pollMillis) {
        return VerdictEvaluator.rule(
                objective,
                new VerdictEvaluator.Evidence(
                        delivery,
                        List.of(),
                        List.of(),
                        false,
                        false,
                        allAt(latency),
                        allAt(latency - own),
                        series,
                        Duration.ofMillis(pollMillis),
                        0));
    }

    /** The generator alone made it miss the objective. */
    private static Verdict afterAPause(Delivery delivery, List<BadClients> bad, boolean serverEnded, boolean silence) {
        return VerdictEvaluator.rule(
                        P99_100MS,
                        new VerdictEvaluator.Evidence(
                                delivery,
                                bad,
                                serverEnded ? List.of("the server ended") : List.of(),
                                serverEnded,
                                silence,
                                allAt(900),
                                allAt(5),
                                List.of(),
                                Duration.ZERO,
                                0))
                .verdict();
    }

    @ParameterizedTest
    @CsvSource({
        "90, 80, PASS",
        "102, 5, FAIL",
        "120, 30, INVALID",
        "900, 850, INVALID",
        "346, 240, INVALID",
        "150, 35, FAIL",
        "9000, 8810, INVALID",
        "9000, 8790, FAIL",
        "900, 500, FAIL",
        "900, 60, FAIL"
    })
    void blamesTheGeneratorOnlyForAMissThatItExplains(int latency, int own, Verdict verdict) {
        assertThat(rule(P99_100MS, Delivery.NONE, latency, own, List.of()).verdict())
                .isEqualTo(verdict);
    }

    @Test
    void aServerThatStopsAnsweringDidNotKeepUp() {
        assertThat(rule(P99_100MS, new Delivery(9, 4, 5, 0, 0, 0, 0, 0, 0, 5), 1, 0, List.of())
                        .stressed())
                .isTrue();
    }

    @Test
    void aSlowGeneratorExcusesNoDuplicate() {
        assertThat(rule(P99_100MS, new Delivery(9, 9, 0, 1, 0, 0, 0, 0, 0, 0), 900, 850, List.of())
                        .verdict())
                .isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({"0, INVALID", "1, FAIL"})
    void norDoesItExcuseOneToABadClient(int duplicates, Verdict verdict) {
        BadClients dropping =
                new BadClients("dropping", 1, new Delivery(9, 9, 0, duplicates, 0, 0, 0, 0, 0, 0), null, null);

        assertThat(afterAPause(Delivery.NONE, List.of(dropping), false, false)).isEqualTo(verdict);
    }

    @Test
    void norAServerThatEnded() {
        assertThat(afterAPause(Delivery.NONE, List.of(), true, false)).isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({"false, INVALID", "true, FAIL"})
    void norMessagesThatItWaitedForInSilence(boolean silence, Verdict verdict) {
        assertThat(afterAPause(new Delivery(9, 4, 5, 0, 0, 0, 0, 0, 0, 5), List.of(), false, silence))
                .isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"700, 690, true", "40, 11, true", "700, 100, false", "8, 7, false"})
    void doubtsALatencyThatIsLargelyItsOwnWhateverTheObjective(int latency, int own, boolean doubted) {
        VerdictEvaluator.Ruling ruling =
                rule(new Objective("p99", 60_000, 0, 0, 0), Delivery.NONE, latency, own, List.of());

        assertThat(ruling.verdict()).isEqualTo(Verdict.PASS);
        assertThat(ruling.doubts()).isEqualTo(doubted ? List.of(Doubt.GENERATOR) : List.of());
    }

    @ParameterizedTest
    @CsvSource({"50, false", "700, true"})
    void doubtsTheMaximumOnlyForARealPause(int pause, boolean doubted) {
        Histogram net = new Histogram(3);
        net.recordValueWithCount(2000, 100_000);
        Histogram latency = net.copy();
        net.recordValue(0);
        latency.recordValue(pause * 1000L);
        VerdictEvaluator.Evidence evidence = new VerdictEvaluator.Evidence(
                Delivery.NONE, List.of(), List.of(), false, false, latency, net, List.of(), Duration.ZERO, 0);

        assertThat(VerdictEvaluator.rule(P99_100MS, evidence).doubts()).hasSize(doubted ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({
        "50, 1, PASS, false",
        "50, 20, PASS, true",
        "105, 1, FAIL, false",
        "105, 8, INVALID, true",
        "300, 8, FAIL, false"
    })
    void clocksExcuseOnlyAMissThatIsWithinTheirError(int latency, double error, Verdict verdict, boolean doubted) {
        VerdictEvaluator.Ruling ruling = VerdictEvaluator.rule(
                P99_100MS,
                new VerdictEvaluator.Evidence(
                        Delivery.NONE,
                        List.of(),
                        List.of(),
                        false,
                        false,
                        allAt(latency),
                        allAt(latency),
                        List.of(),
                        Duration.ZERO,
                        error));

        assertThat(ruling.verdict()).isEqualTo(verdict);
        assertThat(ruling.doubts()).isEqualTo(doubted ? List.of(Doubt.CLOCK) : List.of());
    }

    @ParameterizedTest
    @CsvSource({"10, PASS", "11, FAIL"})
    void allowsTheStatedShareOfLoss(int lost, Verdict verdict) {
        Delivery delivery = new Delivery(1000, 1000 - lost, lost, 0, 0, 0, 0, lost, 0, 0);

        assertThat(rule(new Objective("mean", 100, 0.01, 0, 0), delivery, 5, 0, List.of())
                        .verdict())
                .isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, false", "40, 0, true", "40, 500, false"})
    void aGrowingBacklogIsStressEvenWithinTheObjective(double growth, int pollMillis, boolean stressed) {
        List<Sample> series = IntStream.range(0, 12)
                .mapToObj(i -> new Sample(i, 1, 1, 1, 1, 5 + i * growth, null, null, null))
                .toList();

        assertThat(rule(new Objective("p99", 1000, 0, 0, 0), Delivery.NONE, 450, 0, series, pollMillis))
                .isEqualTo(new VerdictEvaluator.Ruling(Verdict.PASS, List.of(), stressed, List.of()));
    }
}
