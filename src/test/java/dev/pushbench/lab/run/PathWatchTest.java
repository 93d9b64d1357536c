package dev.pushbench.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pushbench.lab.netns.PacketPath;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.MeasuredPath;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.shard.Times;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathWatchTest {
    private static PathWatch after(long packets, long overruns, long latenessMicros) {
        PathWatch watch = new PathWatch();
        watch.watch(new PacketPath() {
            @Override
            public MeasuredPath take() {
                return new MeasuredPath(
                        "relay", packets, 0, 0L, 0, overruns, null, Latency.of(all(latenessMicros), 0), "cubic");
            }

            @Override
            public void close() {}
        });
        watch.after(Phase.DRAIN);
        return watch;
    }

    private static Histogram all(long micros) {
        Histogram histogram = new Histogram(3);
        histogram.recordValueWithCount(micros, 100);
        return histogram;
    }

    @ParameterizedTest
    @CsvSource({"100, 60, PASS, false", "20000, 60, PASS, true", "100, 150, FAIL, false", "40000, 150, INVALID, true"})
    void theRelaysLatenessIsTheGenerators(long latenessMicros, long latencyMs, Verdict verdict, boolean doubted) {
        Histogram latency = all(latencyMs * 1000);
        Histogram net =
                after(100, 0, latenessMicros).netLatency(Times.of(latency, 0)).micros();

        VerdictEvaluator.Ruling ruling = VerdictEvaluator.rule(
                new Objective("p99", 100, 0, 0, 0),
                new VerdictEvaluator.Evidence(
                        Delivery.NONE, List.of(), List.of(), false, true, latency, net, List.of(), Duration.ZERO, 0));

        assertThat(ruling.verdict()).isEqualTo(verdict);
        assertThat(ruling.doubts().contains(Doubt.GENERATOR)).isEqualTo(doubted);
    }

    @Test
    void aRunOnAnotherPathThanItAskedForDoesNotCount() {
        assertThat(after(100, 0, 1).fault(50)).isEmpty();
        assertThat(after(100, 3, 1).fault(50)).get().asString().contains("no room for 3 packets");
        assertThat(after(0, 0, 1).fault(50)).get().asString().contains("did not take the lossy path");
    }
}
