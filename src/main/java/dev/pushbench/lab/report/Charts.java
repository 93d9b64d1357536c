package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Distribution;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Timeline;
import dev.pushbench.lab.analysis.Timeline.Signal;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.RunResult;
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
        Metric typical = analysis.latency().label().equals("p50") ? Metric.P99 : Metric.P50;
        Stream<Chart> latencies = Stream.of(analysis.latency(), typical)
                .map(metric -> chart(sweep, metric, "Latency, " + metric.label()));
        Stream<Chart> others = Metric.in(View.CHARTS).stream()
                .filter(metric -> metric.mattersIn(sweep.cells()))
                .map(metric -> chart(sweep, metric, Text.capital(metric.label())));
        return Stream.concat(latencies, others)
                .filter(chart -> !chart.isEmpty())
                .toList();
    }

    private Chart chart(Sweep sweep, Metric metric, String title) {
        List<Chart.Series> series = new ArrayList<>();
        for (List<Cell> own : Analysis.group(sweep.cells(), Cell::contender)) {
            List<Chart.Point> points = new ArrayList<>();
            for (Cell cell : own) {
                Estimate estimate = cell.estimate(metric);
                if (estimate != null && !estimate.atMost()) {
                    points.add(new Chart.Point(
                            sweep.position(cell).value(), estimate.value(), estimate.interval(), cell.failed()));
                }
            }
            series.add(series(own.get(0), false, false, points));
        }
        return new Chart(
                Text.titled(title, metric.unit()),
                sweep.title(),
                sweep.axis(),
                Chart.Axis.of(metric.unit()),
                sweep.ordered(),
                series,
                metric.unit() == Unit.MILLISECONDS ? PERCEPTION : List.of(),
                List.of());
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
                .filter(chart -> !chart.isEmpty())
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
                double value = latencies.percentile(Math.max(1, 100 - 100 * Math.pow(10, -at)));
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
        return new Chart(
                "Latency (ms) by percentile",
                subtitle,
                new Chart.Axis("percentile of all repeats' messages", false, ticks),
                Chart.Axis.of(Unit.MILLISECONDS),
                true,
                series,
                PERCEPTION,
                List.of());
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
