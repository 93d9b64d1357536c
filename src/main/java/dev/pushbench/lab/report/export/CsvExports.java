package dev.pushbench.lab.report.export;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Timeline;
import dev.pushbench.lab.analysis.Timeline.Signal;
import dev.pushbench.lab.analysis.Vital;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.result.Contender;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Vitals;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures of a result as tables that other programs read. */
final class CsvExports {
    private static final int TIME_STEPS = 2000;

    /** In runs.csv other columns follow these, and a release has fixed their places. Later metrics come last. */
    private static final int EARLY_METRICS = Metric.ALL.indexOf(Metric.CONNECT_BYTES) + 1;

    private static final List<Column> RUN_COLUMNS = Stream.of(
                    Stream.of(
                            new Column("repeat", RunResult::repeat),
                            new Column("verdict", run -> run.verdict().label()),
                            new Column("stressed", RunResult::stressed),
                            Column.audit("expected", Delivery::expected),
                            Column.audit("received", Delivery::received)),
                    Stream.of(Fault.values()).map(fault -> Column.audit(fault.label(), fault::count)),
                    Metric.ALL.stream().limit(EARLY_METRICS).map(Column::of),
                    Stream.of(
                            new Column(
                                    "generator_cpu_cores",
                                    run -> generator(run)
                                            .map(GeneratorLoad::cpuCores)
                                            .orElse(null)),
                            new Column(
                                    "generator_lateness_p99_ms",
                                    run -> generator(run)
                                            .map(GeneratorLoad::latenessMs)
                                            .map(Latency::p99)
                                            .orElse(null)),
                            new Column("reasons", Text::reasons),
                            new Column("doubts", run -> doubts(run.doubts()))),
                    Metric.ALL.stream().skip(EARLY_METRICS).map(Column::of))
            .flatMap(columns -> columns)
            .toList();

    private record Column(String key, Function<RunResult, @Nullable Object> value) {
        static Column of(Metric metric) {
            return new Column(metric.key(), metric::of);
        }

        static Column audit(String key, ToLongFunction<Delivery> count) {
            return new Column(key, run -> run.delivery() == null ? null : count.applyAsLong(run.delivery()));
        }
    }

    private CsvExports() {}

    /** One row for each run, the invalid ones too. */
    static void runs(List<Cell> cells, Writer out) {
        Csv csv = heading(out);
        RUN_COLUMNS.forEach(column -> csv.add(column.key()));
        csv.endRow();
        for (Cell cell : cells) {
            for (RunResult run : cell.runs()) {
                identify(csv, cell);
                RUN_COLUMNS.forEach(column -> csv.add(column.value().apply(run)));
                csv.endRow();
            }
        }
    }

    private static Optional<GeneratorLoad> generator(RunResult run) {
        return Optional.ofNullable(run.generator());
    }

    private static String doubts(@Nullable List<Doubt> doubts) {
        return requireNonNullElse(doubts, List.<Doubt>of()).stream()
                .map(Doubt::label)
                .collect(Collectors.joining(" "));
    }

    /** One row for each group of each run, on each of its transports. */
    static void groups(List<Cell> cells, Writer out) {
        Csv csv = heading(out)
                .headings(
                        "repeat",
                        "group",
                        "group_transport",
                        "group_clients",
                        "joined",
                        "verdict",
                        "expected",
                        "received");
        Stream.of(Fault.values()).forEach(fault -> csv.add(fault.label()));
        csv.headings("p50_ms", "p99_ms", "mean_ms", "max_ms", "reasons", "doubts")
                .endRow();
        for (Cell cell : cells) {
            for (RunResult run : cell.runs()) {
                run.judgedGroups().forEach(group -> group(identify(csv, cell).add(run.repeat()), group));
            }
        }
    }

    private static void group(Csv csv, GroupResult group) {
        csv.add(group.name())
                .add(group.transport())
                .add(group.clients())
                .add(group.joined())
                .add(group.verdict().label())
                .add(group.delivery().expected())
                .add(group.delivery().received());
        Stream.of(Fault.values()).forEach(fault -> csv.add(fault.count(group.delivery())));
        Latency latency = group.latencyMs();
        Stream.<Function<Latency, @Nullable Double>>of(Latency::p50, Latency::p99, Latency::mean, Latency::max)
                .forEach(figure -> csv.add(latency == null ? null : figure.apply(latency)));
        csv.add(String.join("; ", group.reasons())).add(doubts(group.doubts())).endRow();
    }

    /** One row for each figure of each cell. */
    static void summary(List<Cell> cells, Writer out) {
        Csv csv = heading(out);
        csv.headings("figure", "repeats", "value", "mean", "sd", "low", "high", "at_most")
                .endRow();
        for (Cell cell : cells) {
            for (Metric metric : Metric.ALL) {
                Estimate estimate = cell.estimate(metric);
                if (estimate != null) {
                    Estimate.Interval interval = estimate.interval();
                    identify(csv, cell)
                            .add(metric.key())
                            .add(estimate.repeats())
                            .add(estimate.value())
                            .add(estimate.mean())
                            .add(estimate.deviation())
                            .add(interval == null ? null : interval.low())
                            .add(interval == null ? null : interval.high())
                            .add(estimate.atMost())
                            .endRow();
                }
            }
        }
    }

    /** One row for each step in time of each cell. */
    static void timeline(List<Cell> cells, Writer out) {
        Csv csv = heading(out).headings("seconds", "repeats");
        Stream.of(Signal.values()).forEach(signal -> csv.headings(signal.key() + "_mean", signal.key() + "_sd"));
        csv.endRow();
        for (Cell cell : cells) {
            for (Timeline.Step step : Timeline.of(cell.valid(), TIME_STEPS)) {
                identify(csv, cell).add(step.at()).add(step.repeats().size());
                for (Signal signal : Signal.values()) {
                    Estimate estimate = Estimate.of(step.values(signal));
                    csv.add(estimate == null ? null : estimate.mean())
                            .add(estimate == null ? null : estimate.deviation());
                }
                csv.endRow();
            }
        }
    }

    /** One row for each reading of each valid run. */
    static void vitals(List<Cell> cells, Writer out) {
        Csv csv = heading(out).headings("repeat", "seconds");
        Stream.of(Vital.values()).forEach(vital -> csv.add(vital.key()));
        csv.endRow();
        for (Cell cell : cells) {
            for (RunResult run : cell.valid()) {
                for (Vitals vitals : requireNonNullElse(run.vitals(), List.<Vitals>of())) {
                    identify(csv, cell).add(run.repeat()).add(vitals.at());
                    Stream.of(Vital.values()).forEach(vital -> csv.add(vital.of(vitals)));
                    csv.endRow();
                }
            }
        }
    }

    /** One row for each listed fault, in the order in which the runs were made. */
    static void faults(List<RunResult> runs, Writer out) {
        Csv csv = new Csv(out)
                .headings(
                        "run",
                        "fault",
                        "client",
                        "topic",
                        "publisher",
                        "sequence",
                        "stamp",
                        "time",
                        "lost_for",
                        "near_reconnect");
        csv.endRow();
        for (RunResult run : runs) {
            Faults faults = run.faults();
            for (FaultyDelivery fault : faults == null ? List.<FaultyDelivery>of() : faults.first()) {
                Boolean everyone = fault.lostForEveryone();
                csv.add(run.id())
                        .add(fault.fault())
                        .add(fault.client())
                        .add(fault.topic())
                        .add(fault.publisher())
                        .add(fault.sequence())
                        .add(fault.stamp())
                        .add(fault.time())
                        .add(everyone == null ? null : everyone ? "everyone" : "some")
                        .add(fault.nearReconnect())
                        .endRow();
            }
        }
    }

    private static Csv heading(Writer out) {
        return new Csv(out).headings("scenario", "variant", "target", "engine", "transport", "clients");
    }

    private static Csv identify(Csv csv, Cell cell) {
        Contender contender = cell.contender();
        return csv.add(cell.workload().scenario())
                .add(cell.workload().variant())
                .add(contender.target())
                .add(contender.engine())
                .add(contender.transport())
                .add(cell.clients());
    }
}
