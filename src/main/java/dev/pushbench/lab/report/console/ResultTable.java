package dev.pushbench.lab.report.console;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.report.GroupReport;
import dev.pushbench.lab.report.Names;
import dev.pushbench.lab.report.RunDetails;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.result.Absence;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.GroupResult;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table that a plan ends on: one row for each contender and size, with its repeats taken together. */
public final class ResultTable {
    private static final String ABSENT = "-";

    private static final int MOST_NOTES = 12;

    private record Column(String name, String unit, Function<List<RunResult>, String> cell) {
        static Column of(Metric metric) {
            return new Column(metric.heading().get(0), metric.heading().get(1), runs -> {
                Estimate estimate = metric.over(runs);
                return estimate == null
                        ? ABSENT
                        : (estimate.atMost() ? Text.AT_MOST : "") + Text.fixed(estimate.value());
            });
        }
    }

    private static final List<Column> FIGURES = Stream.of(
                    Stream.of(new Column(
                            "clients", "", runs -> Text.count(runs.get(0).clients()))),
                    Metric.in(View.CONSOLE_DELIVERY).stream().map(Column::of),
                    Stream.of(
                            new Column("lost", "", runs -> sum(runs, Delivery::lost)),
                            new Column("dup", "", runs -> sum(runs, Delivery::duplicated)),
                            new Column("reord", "", runs -> sum(runs, Delivery::reordered))),
                    Metric.in(View.CONSOLE_COST).stream().map(Column::of),
                    Stream.of(
                            new Column("TCP", "conns", ResultTable::mostConnections),
                            new Column("verdict", "", ResultTable::verdict)))
            .flatMap(columns -> columns)
            .toList();

    private ResultTable() {}

    public static List<String> lines(Result result) {
        List<Absence> absences = requireNonNullElse(result.plan().absences(), List.of());
        boolean severalEngines = Stream.concat(
                                result.runs().stream().map(RunResult::engine),
                                absences.stream().map(Absence::engine))
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                > 1;
        boolean namesTargets = Names.needTargets(Stream.concat(
                result.runs().stream().map(RunResult::target), absences.stream().map(Absence::target)));
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("", FIGURES.stream().map(Column::name)));
        rows.add(row("", FIGURES.stream().map(Column::unit)));
        Map<String, List<RunResult>> sections =
                group(result.runs(), run -> (run.scenario() + " " + run.variant()).strip());
        absences.forEach(
                absence -> sections.putIfAbsent((absence.scenario() + " " + absence.variant()).strip(), List.of()));
        sections.forEach((section, runs) -> {
            rows.add(List.of(section));
            List<RunResult> bySize = runs.stream()
                    .sorted(Comparator.comparingInt(RunResult::clients))
                    .toList();
            for (List<RunResult> repeats : group(bySize, run -> List.of(run.clients(), run.contender()))
                    .values()) {
                RunResult first = repeats.get(0);
                String name = "  " + (namesTargets ? first.target() + "/" : "") + first.transport()
                        + (severalEngines && first.engine() != null ? " " + first.engine() : "");
                rows.add(row(name, FIGURES.stream().map(column -> column.cell.apply(measurable(repeats)))));
                GroupReport.lines(measurable(repeats)).forEach(group -> rows.add(row(group)));
                RunDetails.of(measurable(repeats)).forEach(detail -> rows.add(List.of("    " + detail)));
            }
            absences.stream()
                    .filter(absence -> (absence.scenario() + " " + absence.variant())
                            .strip()
                            .equals(section))
                    .map(absence -> "  " + (namesTargets ? absence.target() + "/" : "") + absence.transport()
                            + (severalEngines && absence.engine() != null ? " " + absence.engine() : ""))
                    .forEach(name -> rows.add(row(
                            name, FIGURES.stream().map(column -> column.equals(FIGURES.get(0)) ? "n/a" : ""))));
        });
        List<String> lines = new ArrayList<>(align(rows));
        List<RunResult> notPassed = result.runs().stream()
                .filter(run -> run.verdict() != Verdict.PASS)
                .toList();
        if (!notPassed.isEmpty()) {
            lines.add("");
        }
        notPassed.stream()
                .limit(MOST_NOTES)
                .forEach(run -> lines.add(run.id() + ": " + String.join("; ", run.reasons())));
        if (notPassed.size() > MOST_NOTES) {
            lines.add("... and " + (notPassed.size() - MOST_NOTES) + " more runs that did not pass.");
        }
        return lines;
    }

    /** Invalid repeats say nothing about the server, so they are left out where there are others. */
    private static List<RunResult> measurable(List<RunResult> repeats) {
        List<RunResult> valid =
                repeats.stream().filter(run -> run.verdict() != Verdict.INVALID).toList();
        return valid.isEmpty() ? repeats : valid;
    }

    private static <K> Map<K, List<RunResult>> group(List<RunResult> runs, Function<RunResult, K> key) {
        return runs.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** A group has its figures under the run's. What the server spent cannot be told apart. */
    private static List<String> row(GroupReport.Line group) {
        GroupResult first = group.first();
        return row(
                group.isTransportOfGroup() ? "      " + first.transport() : "    " + Text.printable(first.name()),
                FIGURES.stream().map(column -> switch (column.name) {
                    case "clients" -> Text.count(first.clients());
                    case "p50" -> group.percentile(50, Text::fixed, ABSENT);
                    case "p99" -> group.percentile(99, Text::fixed, ABSENT);
                    case "lost" -> Text.count(group.delivery().lost());
                    case "dup" -> Text.count(group.delivery().duplicated());
                    case "reord" -> Text.count(group.delivery().reordered());
                    case "verdict" -> group.verdict();
                    default -> "";
                }));
    }

    private static List<String> row(String name, Stream<String> cells) {
        return Stream.concat(Stream.of(name), cells).toList();
    }

    /** A row of one cell is a heading, and may be wider than its column. */
    private static List<String> align(List<List<String>> rows) {
        int[] widths = new int[FIGURES.size() + 1];
        rows.stream()
                .filter(row -> row.size() > 1)
                .forEach(row -> Arrays.setAll(
                        widths, i -> Math.max(widths[i], row.get(i).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> String.format("%" + (i == 0 ? "-" : "") + widths[i] + "s", row.get(i)))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }

    private static String sum(List<RunResult> runs, ToLongFunction<Delivery> count) {
        return runs.stream()
                .map(RunResult::delivery)
                .filter(Objects::nonNull)
                .reduce(Delivery::plus)
                .map(all -> Text.count(count.applyAsLong(all)))
                .orElse(ABSENT);
    }

    private static String mostConnections(List<RunResult> runs) {
        return runs.stream()
                .map(RunResult::wire)
                .filter(Objects::nonNull)
                .map(Wire::connections)
                .max(Integer::compare)
                .map(Text::count)
                .orElse(ABSENT);
    }

    private static String verdict(List<RunResult> runs) {
        long failed = runs.stream().filter(run -> run.verdict() == Verdict.FAIL).count();
        return failed == 0 || failed == runs.size()
                ? runs.get(0).verdict().label()
                : "fail " + failed + "/" + runs.size();
    }
}
