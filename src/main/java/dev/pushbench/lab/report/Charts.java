package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Distribution;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Timeline;
import dev.pushbench.lab.analysis.Timeline.Signal;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.RunResult;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the charts of a result and fills them. A chart with nothing to show is left out. */
final class Charts {
    private static final int TIME_STEPS = 150;
    private static final int POINTS_PER_NINE = 8;
    private static final List<Chart.Tick> PERCEPTION =
            List.of(new Chart.Tick(100, "0.1 s"), new Chart.Tick(1000, "1 s"));

    private final Analysis analysis;
    private final Names names;

    Charts(Analysis analysis, Names names) {
        this.analysis = analysis;
        this.names = names;
    }

    List<Chart> across(Sweep sweep) {
        Stream<Metric> others = Metric.in(View.CHARTS).stream().filter(metric -> metric.mattersIn(sweep.cells()));
        return Stream.concat(latencies(), others)
                .map(metric -> chart(sweep, metric))
                .filter(Chart::saysSomething)
                .toList();
    }

    /** The figures that a choice weighs, with the contenders in the order of their ranking. */
    List<Chart> deciding(Ranking ranking) {
        Sweep sweep = Sweep.overContenders(ranking.cells(), names);
        return Stream.concat(latencies(), Metric.in(View.RECOMMENDATION).stream())
                .sorted(Comparator.comparing(
                        metric -> !metric.key().equals(ranking.metric().key())))
                .map(metric -> chart(sweep, metric))
                .filter(Chart::saysSomething)
                .toList();
    }

    List<Chart> capacities(List<Headroom> headrooms) {
        List<Chart.Series> series = headrooms.stream()
                .map(held -> new Chart.Series(
                        names.of(held.contender()),
                        analysis.contenders().indexOf(held.contender()),
                        List.of(new Chart.Point(
                                headrooms.indexOf(held),
                                (long) held.clients().value(),
                                held.atLeast() ? null : held.clients().interval(),
                                false,
                                held.atLeast() ? "at least" : ""))))
                .toList();
        Chart chart =
                Chart.bars("Capacity (clients)", Names.of(headrooms.get(0).workload()), Chart.Axis.linear(""), series);
        return chart.saysSomething() ? List.of(chart) : List.of();
    }

    private Stream<Metric> latencies() {
        return Stream.of(analysis.latency(), analysis.latency().label().equals("p50") ? Metric.P99 : Metric.P50);
    }

    /** Lines where the figure was measured at several places of a scale, and otherwise bars. */
    private Chart chart(Sweep sweep, Metric metric) {
        boolean latency = latencies().anyMatch(one -> one.key().equals(metric.key()));
        String title = Text.heading((latency ? "Latency, " : "") + metric.label(), metric.unit());
        Chart lines = new Chart(
                title,
                sweep.title(),
                sweep.axis(),
                Chart.Axis.of(metric.unit()),
                true,
                series(sweep, metric, false),
                metric.unit() == Unit.MILLISECONDS ? PERCEPTION : List.of(),
                List.of());
        if (sweep.ordered()
                && lines.series().stream().anyMatch(one -> one.points().size() > 1)) {
            return lines;
        }
        List<Chart.Tick> groups = sweep.single()
                ? List.of()
                : sweep.cells().stream().map(sweep::position).distinct().toList();
        return Chart.bars(
                title, sweep.title(), new Chart.Axis(sweep.axis().label(), false, groups), series(sweep, metric, true));
    }

    /** A bar can say that it is an upper bound, and a line cannot. */
    private List<Chart.Series> series(Sweep sweep, Metric metric, boolean withBounds) {
        List<Chart.Series> series = new ArrayList<>();
        for (List<Cell> own : Analysis.group(sweep.cells(), Cell::contender)) {
            List<Chart.Point> points = new ArrayList<>();
            for (Cell cell : own) {
                Estimate estimate = cell.estimate(metric);
                if (estimate != null && (withBounds || !estimate.atMost())) {
                    points.add(new Chart.Point(
                            sweep.position(cell).value(),
                            estimate.value(),
                            estimate.atMost() ? null : estimate.interval(),
                            cell.failed(),
                            estimate.atMost() ? Text.AT_MOST.strip() : ""));
                }
            }
            series.add(series(own.get(0), false, false, points));
        }
        return series;
    }

    /** The percentile curves and the time series of some cells of one workload. */
    List<Chart> closeUp(String subtitle, List<Cell> cells) {
        boolean sized = Analysis.group(cells, Cell::clients).size() > 1;
        Map<Cell, List<Timeline.Step>> steps = new LinkedHashMap<>();
        cells.forEach(cell -> steps.put(cell, Timeline.of(shown(cell), TIME_STEPS)));
        Stream<Signal> signals = cells.get(0).workload().aboutCost()
                ? Stream.of(Signal.CPU, Signal.RESIDENT, Signal.CONNECTIONS, Signal.P99, Signal.OUTBOUND)
                : Stream.of(Signal.P99, Signal.CPU, Signal.RESIDENT, Signal.DELIVERIES, Signal.OUTBOUND);
        return Stream.concat(
                        signals.map(signal -> overTime(subtitle, steps, sized, signal)),
                        Stream.of(percentiles(subtitle, cells, sized)))
                .filter(Chart::saysSomething)
                .toList();
    }

    private Chart overTime(String subtitle, Map<Cell, List<Timeline.Step>> steps, boolean sized, Signal signal) {
        boolean latency = signal.unit() == Unit.MILLISECONDS;
        List<Chart.Series> series = new ArrayList<>();
        steps.forEach((cell, own) -> {
            List<Chart.Point> points = new ArrayList<>();
            for (Timeline.Step step : own) {
                var repeats = step.values(signal).stream().mapToDouble(Double::doubleValue);
                (latency ? repeats.max() : repeats.average())
                        .ifPresent(value -> points.add(Chart.Point.at(step.at(), value)));
            }
            series.add(series(cell, sized, latency && cell.valid().stream().anyMatch(RunResult::isDoubted), points));
        });
        return new Chart(
                Text.titled(latency ? "Worst " + signal.label() : signal.label(), signal.unit()) + " over time",
                subtitle,
                Chart.Axis.linear("seconds from the start of the load"),
                Chart.Axis.of(signal.unit()),
                true,
                series,
                latency ? PERCEPTION : List.of(),
                phases(steps.keySet()));
    }

    /** Where no run is valid, the invalid ones still tell what happened, under a name that says what they are. */
    private static List<RunResult> shown(Cell cell) {
        return cell.valid().isEmpty() ? cell.runs() : cell.valid();
    }

    /** Those of the longest run, which spans the chart. */
    private static List<Chart.Band> phases(Set<Cell> cells) {
        return cells.stream()
                .flatMap(cell -> shown(cell).stream())
                .max(Comparator.comparingDouble(run ->
                        run.phases().stream().mapToDouble(PhaseSpan::to).max().orElse(0)))
                .map(run -> run.phases().stream()
                        .map(span -> new Chart.Band(
                                span.from() - Timeline.origin(run), span.to() - Timeline.origin(run), span.phase()))
                        .toList())
                .orElse(List.of());
    }

    /** The axis counts nines: 1 is p90 and 2 is p99. A curve ends where its messages are too few to say more. */
    private Chart percentiles(String subtitle, List<Cell> cells, boolean sized) {
        List<Chart.Series> series = new ArrayList<>();
        double longest = 0;
        for (Cell cell : cells) {
            Distribution latencies = cell.latencies();
            double nines = Math.min(5, Math.log10((double) latencies.count()));
            List<Chart.Point> points = new ArrayList<>();
            for (int step = 0; step <= nines * POINTS_PER_NINE; step++) {
                double at = (double) step / POINTS_PER_NINE;
                double value = latencies.percentile(percentile(at));
                points.add(Chart.Point.at(at, value));
                longest = Math.max(longest, at);
                if (Double.isInfinite(value)) {
                    break;
                }
            }
            series.add(series(cell, sized, cell.isDoubted(), points));
        }
        List<String> labels = List.of("p1", "p90", "p99", "p99.9", "p99.99", "p99.999");
        List<Chart.Tick> ticks = IntStream.rangeClosed(0, (int) Math.ceil(longest))
                .mapToObj(nines -> new Chart.Tick(nines, labels.get(nines)))
                .toList();
        List<Chart.Tick> steps = IntStream.rangeClosed(0, (int) (longest * POINTS_PER_NINE))
                .mapToDouble(step -> (double) step / POINTS_PER_NINE)
                .mapToObj(at -> new Chart.Tick(
                        at,
                        "p"
                                + BigDecimal.valueOf(percentile(at))
                                        .setScale((int) at + 1, RoundingMode.HALF_UP)
                                        .stripTrailingZeros()
                                        .toPlainString()))
                .toList();
        return new Chart(
                "Latency (ms) by percentile",
                subtitle,
                new Chart.Axis("percentile of all repeats' messages", false, ticks, steps),
                Chart.Axis.of(Unit.MILLISECONDS),
                true,
                series,
                PERCEPTION,
                List.of());
    }

    private static double percentile(double nines) {
        return Math.max(1, 100 - 100 * Math.pow(10, -nines));
    }

    private Chart.Series series(Cell cell, boolean sized, boolean atMost, List<Chart.Point> points) {
        return new Chart.Series(
                names.of(cell.contender())
                        + (sized ? " × " + Text.count(cell.clients()) : "")
                        + (cell.valid().isEmpty() ? " (INVALID)" : atMost ? " (at most)" : ""),
                analysis.contenders().indexOf(cell.contender()),
                points);
    }
}
