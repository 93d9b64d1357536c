package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.result.Distance;
import dev.pushbench.lab.result.Hardship;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.MeasuredPath;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** What became of the packets in runs with packet loss. Repeats are taken together. */
final class LossReport {
    private LossReport() {}

    /** The line under a row of the console's table. */
    static Optional<String> details(List<RunResult> repeats) {
        List<MeasuredPath> paths = paths(repeats);
        if (paths.isEmpty()) {
            return Optional.empty();
        }
        Optional<Latency> lateness = ConditionsReport.merge(paths, MeasuredPath::latenessMs);
        return Optional.of(paths.get(0).by() + " dropped " + dropped(paths) + " of "
                + Text.count(sum(paths, MeasuredPath::packets), "packet")
                + remarks(repeats).stream().map(remark -> ", " + remark).collect(Collectors.joining())
                + "; median delay "
                + ConditionsReport.millis(ConditionsReport.merge(paths, MeasuredPath::delayMs), Latency::p50)
                + (lateness.isEmpty() ? "" : ", p99 lateness " + ConditionsReport.millis(lateness, Latency::p99))
                + "; " + paths.get(0).congestionControl());
    }

    static List<Block> blocks(Analysis analysis, Names names) {
        List<Block.Row> rows = analysis.cells().stream()
                .filter(LossReport::covers)
                .map(cell -> row(cell, names))
                .toList();
        if (rows.isEmpty()) {
            return List.of();
        }
        List<Block> blocks = new ArrayList<>(TargetTables.table(
                "The packets of the load and the drain, in both directions",
                rows,
                "Path asked for",
                "Packets",
                "Dropped",
                "Median delay one way (ms)",
                "p99 lateness (ms)",
                "Messages late or lost (%)",
                "Congestion control",
                "Done by"));
        blocks.add(
                new Block.Paragraph(
                        "A message is late if it took half a round trip and the jitter longer than the quickest of its run, and 10 ms at least."
                                + " The relay's lateness is how much too long it may have held a packet, and counts as the generator's own delay."
                                + " The kernel handles the packets that reach the server in the time of whatever delivers them, so the"
                                + " server's CPU leaves out TCP's work on acknowledgements, and includes that of QUIC and WebRTC."));
        return blocks;
    }

    private static boolean covers(Cell cell) {
        return !paths(cell.valid()).isEmpty();
    }

    private static Block.Row row(Cell cell, Names names) {
        List<MeasuredPath> paths = paths(cell.valid());
        return TargetTables.row(
                cell,
                names,
                Block.Entry.ofText(ConditionsReport.distance(cell.valid())
                        .map(ConditionsReport::describe)
                        .orElse("")),
                Block.Entry.ofNumber(Text.count(sum(paths, MeasuredPath::packets))),
                new Block.Entry(dropped(paths), String.join(", ", remarks(cell.valid())), true),
                ConditionsReport.entry(ConditionsReport.merge(paths, MeasuredPath::delayMs), Latency::p50),
                ConditionsReport.entry(ConditionsReport.merge(paths, MeasuredPath::latenessMs), Latency::p99),
                Block.Entry.of(cell.estimate(Metric.LATE)),
                Block.Entry.ofText(paths.get(0).congestionControl()),
                Block.Entry.ofText(paths.get(0).by()));
    }

    private static String dropped(List<MeasuredPath> paths) {
        return percent((double) sum(paths, MeasuredPath::dropped) / Math.max(1, sum(paths, MeasuredPath::packets)));
    }

    private static List<String> remarks(List<RunResult> repeats) {
        List<MeasuredPath> paths = paths(repeats);
        List<String> remarks = new ArrayList<>();
        long bursts = sum(paths, path -> requireNonNullElse(path.bursts(), 0L));
        if (bursts > 0
                && ConditionsReport.distance(repeats).map(Distance::lossBurst).isPresent()) {
            remarks.add("in bursts of " + Text.number((double) sum(paths, MeasuredPath::dropped) / bursts));
        }
        long overflowed = sum(paths, MeasuredPath::overflowed);
        if (overflowed > 0) {
            remarks.add("and " + Text.count(overflowed) + " more at the bandwidth cap");
        }
        return remarks;
    }

    static String percent(double share) {
        return Text.amount(100 * share, Unit.PERCENT);
    }

    private static long sum(List<MeasuredPath> paths, ToLongFunction<MeasuredPath> count) {
        return paths.stream().mapToLong(count).sum();
    }

    private static List<MeasuredPath> paths(List<RunResult> repeats) {
        return ConditionsReport.hardships(repeats).stream()
                .map(Hardship::path)
                .filter(Objects::nonNull)
                .toList();
    }
}
