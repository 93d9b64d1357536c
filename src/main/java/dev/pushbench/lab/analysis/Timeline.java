package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The time series of a run's repeats on one clock, which reads zero where each repeat's load starts. */
public final class Timeline {
    private Timeline() {}

    /** A metric as the samples of a run give it. */
    @SuppressWarnings("ImmutableEnumChecker") // Neither a metric nor a reader changes.
    public enum Signal {
        P50(Metric.P50, "p50 latency", Sample::p50Ms),
        P99(Metric.P99, "p99 latency", Sample::p99Ms),
        CPU(Metric.CPU, "Server CPU", Sample::cpuCores),
        RESIDENT(
                Metric.RESIDENT,
                "Resident memory",
                sample -> sample.residentBytes() == null ? null : sample.residentBytes() / 1e6),
        DELIVERIES(Metric.THROUGHPUT, "Deliveries", Sample::deliveriesPerSecond),
        CONNECTIONS(Metric.CONNECTIONS, "Connections", sample -> (double) sample.connections()),
        OUTBOUND(Metric.OUTBOUND, "Traffic out", sample -> sample.bytesToClientsPerSecond() * 8 / 1e6),
        INBOUND(Metric.INBOUND, "Traffic in", sample -> sample.bytesFromClientsPerSecond() * 8 / 1e6);

        private final Metric metric;
        private final String label;
        private final Function<Sample, @Nullable Double> reader;

        Signal(Metric metric, String label, Function<Sample, @Nullable Double> reader) {
            this.metric = metric;
            this.label = label;
            this.reader = reader;
        }

        public String key() {
            return metric.key();
        }

        public String label() {
            return label;
        }

        public Unit unit() {
            return metric.unit();
        }

        @Nullable
        Double of(Sample sample) {
            return reader.apply(sample);
        }
    }

    /**
     * A stretch of time.
     *
     * @param at its middle, in seconds
     * @param repeats the samples that each repeat took in it
     */
    public record Step(double at, List<List<Sample>> repeats) {

        /** One figure for each repeat: its mean, or for a percentile, which cannot be averaged, its worst. */
        public List<Double> values(Signal signal) {
            List<Double> values = new ArrayList<>();
            for (List<Sample> samples : repeats) {
                var taken = samples.stream()
                        .map(signal::of)
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue);
                (signal.unit() == Unit.MILLISECONDS ? taken.max() : taken.average()).ifPresent(values::add);
            }
            return values;
        }
    }

    /** Steps about as long as the sampling interval, or a multiple of it if there would be more than {@code most}. */
    public static List<Step> of(List<RunResult> repeats, int most) {
        double interval = 0;
        double longest = 0;
        for (RunResult run : repeats) {
            List<Sample> series = run.series();
            if (series.size() > 1) {
                double length =
                        series.get(series.size() - 1).at() - series.get(0).at();
                interval = Math.max(interval, length / (series.size() - 1));
                longest = Math.max(longest, length);
            }
        }
        if (longest <= 0) {
            return List.of();
        }
        double rounded = Math.max(0.01, Math.round(interval * 100) / 100.0);
        double width = rounded * Math.ceil(longest / rounded / most);
        Map<Long, List<List<Sample>>> steps = new TreeMap<>();
        for (RunResult run : repeats) {
            double origin = origin(run);
            // A sample tells of the time before it, so one taken at a step's end belongs to that step.
            run.series().stream()
                    .collect(Collectors.groupingBy(sample -> (long) Math.ceil((sample.at() - origin) / width - 1e-6)))
                    .forEach((step, samples) -> steps.computeIfAbsent(step, unused -> new ArrayList<>())
                            .add(samples));
        }
        return steps.entrySet().stream()
                .map(step -> new Step((step.getKey() - 0.5) * width, step.getValue()))
                .toList();
    }

    /** Where the run's load starts, in its own seconds. */
    public static double origin(RunResult run) {
        return run.phase("load").map(PhaseSpan::from).orElse(0.0);
    }
}
