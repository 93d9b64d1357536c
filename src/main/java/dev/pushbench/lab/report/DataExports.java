package dev.pushbench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Timeline;
import dev.pushbench.lab.analysis.Timeline.Signal;
import dev.pushbench.lab.analysis.Vital;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Vitals;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.HistogramLogWriter;

/** The figures of a result in forms that other programs read. */
final class DataExports {
    private static final int TIME_STEPS = 2000;
    private static final List<Count> AUDIT = List.of(
            new Count("expected", Delivery::expected),
            new Count("received", Delivery::received),
            new Count("lost", Delivery::lost),
            new Count("duplicated", Delivery::duplicated),
            new Count("reordered", Delivery::reordered),
            new Count("corrupted", Delivery::corrupted),
            new Count("misrouted", Delivery::misrouted));

    private record Count(String key, ToLongFunction<Delivery> of) {}

    private DataExports() {}

    /** One row for each run, the invalid ones too. */
    static void runs(List<Cell> cells, Writer out) {
        Csv csv = heading(out).texts("repeat", "verdict", "stressed");
        AUDIT.forEach(count -> csv.text(count.key()));
        Metric.ALL.forEach(metric -> csv.text(metric.key()));
        csv.texts("generator_cpu_cores", "generator_lateness_p99_ms", "reasons", "doubts")
                .endRow();
        for (Cell cell : cells) {
            for (RunResult run : cell.runs()) {
                identify(csv, cell)
                        .number(run.repeat())
                        .text(run.verdict().label())
                        .text(Objects.toString(run.stressed(), ""));
                Delivery delivery = run.delivery();
                AUDIT.forEach(
                        count -> csv.number(delivery == null ? null : count.of().applyAsLong(delivery)));
                Metric.ALL.forEach(metric -> csv.number(metric.of(run)));
                Optional<GeneratorLoad> generator = Optional.ofNullable(run.generator());
                csv.number(generator.map(GeneratorLoad::cpuCores).orElse(null))
                        .number(generator
                                .map(GeneratorLoad::latenessMs)
                                .map(Latency::p99)
                                .orElse(null))
                        .text(String.join("; ", Tables.reasons(run)))
                        .text(requireNonNullElse(run.doubts(), List.<Doubt>of()).stream()
                                .map(Doubt::label)
                                .collect(Collectors.joining(" ")))
                        .endRow();
            }
        }
    }

    /** One row for each figure of each cell. */
    static void summary(List<Cell> cells, Writer out) {
        Csv csv = heading(out);
        csv.texts("figure", "repeats", "value", "mean", "sd", "low", "high", "at_most")
                .endRow();
        for (Cell cell : cells) {
            for (Metric metric : Metric.ALL) {
                Estimate estimate = cell.estimate(metric);
                if (estimate != null) {
                    Estimate.Interval interval = estimate.interval();
                    identify(csv, cell)
                            .text(metric.key())
                            .number(estimate.repeats())
                            .number(estimate.value())
                            .number(estimate.mean())
                            .number(estimate.deviation())
                            .number(interval == null ? null : interval.low())
                            .number(interval == null ? null : interval.high())
                            .text(String.valueOf(estimate.atMost()))
                            .endRow();
                }
            }
        }
    }

    /** One row for each step in time of each cell. */
    static void timeline(List<Cell> cells, Writer out) {
        Csv csv = heading(out).texts("seconds", "repeats");
        Stream.of(Signal.values()).forEach(signal -> csv.texts(signal.key() + "_mean", signal.key() + "_sd"));
        csv.endRow();
        for (Cell cell : cells) {
            for (Timeline.Step step : Timeline.of(cell.valid(), TIME_STEPS)) {
                identify(csv, cell).number(step.at()).number(step.repeats().size());
                for (Signal signal : Signal.values()) {
                    Estimate estimate = Estimate.of(step.values(signal));
                    csv.number(estimate == null ? null : estimate.mean())
                            .number(estimate == null ? null : estimate.deviation());
                }
                csv.endRow();
            }
        }
    }

    /** One row for each reading of each valid run. */
    static void vitals(List<Cell> cells, Writer out) {
        Csv csv = heading(out).texts("repeat", "seconds");
        Stream.of(Vital.values()).forEach(vital -> csv.text(vital.key()));
        csv.endRow();
        for (Cell cell : cells) {
            for (RunResult run : cell.valid()) {
                for (Vitals vitals : requireNonNullElse(run.vitals(), List.<Vitals>of())) {
                    identify(csv, cell).number(run.repeat()).number(vitals.at());
                    Stream.of(Vital.values()).forEach(vital -> csv.number(vital.of(vitals)));
                    csv.endRow();
                }
            }
        }
    }

    /** An HdrHistogram log with one interval for each valid repeat, so that its tools merge them. */
    static String histograms(Cell cell) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, UTF_8);
        HistogramLogWriter log = new HistogramLogWriter(out);
        log.outputLogFormatVersion();
        log.outputComment("Delivery latency in microseconds; the maximum column is in milliseconds.");
        log.outputLegend();
        double clock = 0;
        for (RunResult run : cell.valid()) {
            Latency latency = run.latencyMs();
            log.outputComment("Repeat " + run.repeat() + ": "
                    + (run.delivery() == null
                            ? "not measured"
                            : run.delivery().lost() + " lost, which no histogram holds"));
            if (latency != null) {
                double length = run.seconds("load");
                log.outputIntervalHistogram(clock, clock + length, latency.decode(), 1000);
                clock += length;
            }
        }
        return bytes.toString(UTF_8);
    }

    private static Csv heading(Writer out) {
        return new Csv(out).texts("scenario", "variant", "target", "engine", "transport", "clients");
    }

    private static Csv identify(Csv csv, Cell cell) {
        Contender contender = cell.contender();
        return csv.text(cell.workload().scenario())
                .text(cell.workload().variant())
                .text(contender.target())
                .text(contender.engine())
                .text(contender.transport())
                .number(cell.clients());
    }
}
