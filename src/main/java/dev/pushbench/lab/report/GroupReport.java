package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;

/** The groups of a mix, or the transports of one audience, side by side. */
@API(status = INTERNAL)
public final class GroupReport {
    private static final int OPEN_TABLES = 4;

    /** One group over the repeats of a run. */
    public record Line(List<GroupResult> repeats, boolean isTransportOfGroup) {
        public GroupResult first() {
            return repeats.get(0);
        }

        public Delivery delivery() {
            return repeats.stream().map(GroupResult::delivery).reduce(Delivery.NONE, Delivery::plus);
        }

        public String verdict() {
            long failed = repeats.stream()
                    .filter(group -> group.verdict() == Verdict.FAIL)
                    .count();
            return failed == 0 || failed == repeats.size() ? worst().label() : "fail " + failed + "/" + repeats.size();
        }

        Verdict worst() {
            return Verdict.worst(repeats.stream().map(GroupResult::verdict));
        }

        /** Of the merged histograms. Repeats in doubt are left out where there are others, and else give an upper bound. */
        public String percentile(double percentile, DoubleFunction<String> format, String absent) {
            boolean doubted = repeats.stream().allMatch(GroupResult::isDoubted);
            List<Latency> timed = repeats.stream()
                    .filter(group -> doubted || !group.isDoubted())
                    .flatMap(group -> Stream.ofNullable(group.latencyMs()))
                    .toList();
            if (timed.isEmpty()) {
                return absent;
            }
            Histogram micros = new Histogram(3);
            timed.forEach(latency -> micros.add(latency.decode()));
            Double millis = Latency.percentile(
                    micros, timed.stream().mapToLong(Latency::missing).sum(), percentile);
            return millis == null
                    ? format.apply(Double.POSITIVE_INFINITY)
                    : (doubted ? Text.AT_MOST : "") + format.apply(millis);
        }
    }

    private GroupReport() {}

    /** Each group, followed by its transports if it has several. */
    public static List<Line> lines(List<RunResult> repeats) {
        List<GroupResult> groups = repeats.stream()
                .flatMap(run -> Stream.ofNullable(run.groups()))
                .flatMap(List::stream)
                .toList();
        List<Line> lines = new ArrayList<>();
        for (List<GroupResult> group : Analysis.group(groups, GroupResult::name)) {
            lines.add(new Line(group, false));
            List<GroupResult> transports = group.stream()
                    .flatMap(one -> Stream.ofNullable(one.transports()))
                    .flatMap(List::stream)
                    .toList();
            Analysis.group(transports, GroupResult::name).forEach(transport -> lines.add(new Line(transport, true)));
        }
        return lines;
    }

    static List<Block> blocks(Analysis analysis, Names names) {
        List<Cell> cells = analysis.cells().stream()
                .filter(cell -> !lines(shown(cell)).isEmpty())
                .toList();
        List<Block> blocks = new ArrayList<>();
        for (int index = 0; index < cells.size(); index++) {
            Cell cell = cells.get(index);
            Headroom search = analysis.headrooms(cell.workload()).stream()
                    .filter(one -> one.contender().equals(cell.contender()))
                    .findFirst()
                    .orElse(null);
            boolean open = search == null ? cells.size() - index <= OPEN_TABLES : cell.clients() == search.least();
            blocks.add(new Block.Fold(names.of(cell.key()), open, List.of(table(lines(shown(cell))))));
        }
        if (!blocks.isEmpty()) {
            blocks.add(new Block.Paragraph(
                    "Each group is held to its own objective, on each of its transports. Counts are sums over the repeats."
                            + " Joined are the clients that took the place of one that left."));
        }
        return blocks;
    }

    private static List<RunResult> shown(Cell cell) {
        return cell.valid().isEmpty() ? cell.runs() : cell.valid();
    }

    private static Block.Table table(List<Line> lines) {
        return Block.Table.of(
                "",
                List.of(
                        "Group",
                        "Clients",
                        "Joined",
                        "Expected",
                        "p50 (ms)",
                        "p99 (ms)",
                        "Objective",
                        "Faults",
                        "Verdict"),
                lines.stream().map(GroupReport::row).toList());
    }

    private static Block.Row row(Line line) {
        GroupResult first = line.first();
        String faults = Text.faults(line.delivery());
        return new Block.Row(
                line.worst().label(),
                List.of(
                        new Block.Entry(
                                first.name(),
                                line.isTransportOfGroup ? "" : first.scenario() + " on " + first.transport(),
                                false),
                        Block.Entry.ofNumber(Text.count(first.clients())),
                        Block.Entry.ofNumber(Text.count(line.repeats.stream()
                                .mapToLong(GroupResult::joined)
                                .sum())),
                        Block.Entry.ofNumber(Text.count(line.delivery().expected())),
                        Block.Entry.ofNumber(line.percentile(50, Text::number, Text.ABSENT)),
                        Block.Entry.ofNumber(line.percentile(99, Text::number, Text.ABSENT)),
                        Block.Entry.ofText(objective(first)),
                        Block.Entry.ofText(faults.isEmpty() ? "none" : faults),
                        Block.Entry.ofText(line.verdict())));
    }

    static String objective(GroupResult group) {
        return group.objective().allLimits().stream().map(Limit::describe).collect(Collectors.joining(", "));
    }

    /** Ends a sentence on what gave out; empty if no group did. */
    static String firstToGiveOut(Stream<String> groups) {
        List<String> named = groups.distinct().toList();
        return named.isEmpty() ? "" : ", and " + String.join(" or ", named) + " missed its objective first";
    }
}
