package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Headroom;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.analysis.Ranking;
import dev.pushbench.lab.analysis.Sizing;
import dev.pushbench.lab.analysis.View;
import dev.pushbench.lab.analysis.Workload;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.report.Block.Table;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Publishes;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report's tables. */
final class Tables {
    private final Names names;

    Tables(Names names) {
        this.names = names;
    }

    Table ranking(Ranking ranking) {
        List<Cell> cells = ranking.cells();
        List<Metric> metrics = Stream.concat(
                        Stream.of(ranking.metric()),
                        Metric.in(View.RANKING).stream()
                                .map(metric -> metric.commonTo(cells))
                                .filter(metric ->
                                        !metric.key().equals(ranking.metric().key())))
                .filter(metric -> Analysis.has(cells, metric))
                .toList();
        List<Row> rows = cells.stream()
                .map(cell ->
                        row(cell, Stream.of(Entry.ofText(place(ranking, cell)).sortedAt(cells.indexOf(cell))), metrics))
                .toList();
        return Table.of(
                Answer.heading(ranking) + ", by " + ranking.metric().label(),
                heading(Stream.of("Place"), metrics),
                rows);
    }

    /** A place is shared unless the intervals say otherwise, and there are none while an interval or a rival is missing. */
    private static String place(Ranking ranking, Cell cell) {
        if (!ranking.ranked().contains(cell)) {
            return ranking.faulty().contains(cell) ? "out" : Text.ABSENT;
        }
        if (!ranking.hasPlaces()) {
            return "(" + (ranking.ranked().indexOf(cell) + 1) + ")";
        }
        int place = ranking.place(cell);
        return place
                + (ranking.ranked().stream()
                                        .filter(other -> ranking.place(other) == place)
                                        .count()
                                > 1
                        ? "="
                        : "");
    }

    Table figures(Sweep sweep, List<Metric> wanted) {
        List<Metric> metrics = wanted.stream()
                .filter(metric -> Analysis.has(sweep.cells(), metric))
                .toList();
        List<Row> rows = sweep.cells().stream()
                .map(cell -> row(
                        cell,
                        sweep.single()
                                ? Stream.empty()
                                : Stream.of(Entry.ofText(sweep.position(cell).label())
                                        .sortedAt(sweep.position(cell).value())),
                        metrics))
                .toList();
        return Table.of(
                "",
                heading(
                        sweep.single()
                                ? Stream.empty()
                                : Stream.of(Text.capital(sweep.axis().label())),
                        metrics),
                rows);
    }

    private static List<String> heading(Stream<String> first, List<Metric> metrics) {
        return Stream.of(
                        first,
                        Stream.of("Contender"),
                        metrics.stream().map(metric -> Text.heading(metric.label(), metric.unit())),
                        Stream.of("Runs"))
                .flatMap(part -> part)
                .toList();
    }

    private Row row(Cell cell, Stream<Entry> first, List<Metric> metrics) {
        List<Entry> entries = new ArrayList<>(first.toList());
        entries.add(Entry.ofText(names.of(cell.contender())));
        metrics.forEach(metric -> entries.add(Entry.of(cell.estimate(metric))));
        entries.add(Entry.ofText(Stream.of(Verdict.values())
                .filter(verdict -> cell.count(verdict) > 0)
                .map(verdict -> cell.count(verdict) + "\u00a0" + emphasized(verdict))
                .collect(Collectors.joining(", "))));
        Verdict worst = cell.count(Verdict.INVALID) > 0 ? Verdict.INVALID : cell.failed() ? Verdict.FAIL : Verdict.PASS;
        return new Row(worst.label(), entries);
    }

    private static String emphasized(Verdict verdict) {
        return verdict == Verdict.PASS ? verdict.label() : verdict.name();
    }

    Table capacities(List<Headroom> headrooms) {
        List<Row> rows = new ArrayList<>();
        for (Headroom headroom : headrooms) {
            Double perCore = headroom.perCore();
            rows.add(new Row(
                    "",
                    List.of(
                            Entry.ofText(names.of(headroom.contender())),
                            new Entry(
                                    Answer.held(headroom, headroom.clients().value()),
                                    Entry.of(headroom.clients()).note(),
                                    true),
                            Entry.ofNumber(perCore == null ? Text.ABSENT : Answer.held(headroom, perCore)),
                            Entry.ofNumber(Text.count(headroom.searches().size())),
                            new Entry(
                                    Text.capital(Answer.limits(headroom)),
                                    headroom.searches().get(0).detail(),
                                    false))));
        }
        return Table.of(
                "Capacity", List.of("Contender", "Clients", "Per core", "Searches", "What ended the search"), rows);
    }

    Table sizing(List<Sizing> sizings) {
        List<Row> rows = sizings.stream()
                .map(sizing -> new Row(
                        "",
                        List.of(
                                Entry.ofText(names.of(sizing.basis().contender())),
                                Entry.ofNumber(Answer.cores(sizing)),
                                Entry.ofNumber(Answer.memory(sizing)),
                                Entry.ofNumber(Answer.network(sizing)),
                                Entry.ofText(Answer.basis(sizing) + " clients"))))
                .toList();
        return Table.of(
                "Sizing for " + Text.count(sizings.get(0).audience(), "client"),
                List.of("Contender", "CPU", "Memory", "Network", "Basis"),
                rows);
    }

    /** One row for each scenario and contender, and another for its invalid runs. */
    Table audit(List<Cell> cells) {
        List<Row> rows = new ArrayList<>();
        List<RunResult> audited = cells.stream()
                .flatMap(cell -> cell.runs().stream())
                .filter(run -> run.delivery() != null)
                .toList();
        for (List<RunResult> runs : Analysis.group(
                audited, run -> List.of(run.scenario(), run.contender(), run.verdict() == Verdict.INVALID))) {
            RunResult first = runs.get(0);
            boolean invalid = first.verdict() == Verdict.INVALID;
            Delivery sum = Delivery.sumOf(runs);
            Publishes sent = runs.stream()
                    .map(RunResult::publishes)
                    .filter(Objects::nonNull)
                    .reduce(Publishes.NONE, Publishes::plus);
            List<Entry> entries = new ArrayList<>();
            entries.add(new Entry(
                    names.of(first.contender()), first.scenario() + (invalid ? ", INVALID runs" : ""), false));
            entries.add(Entry.ofNumber(Text.count(sum.expected())));
            entries.add(split(
                    sum.lost(),
                    List.of("skipped", "announced", "pending"),
                    sum.skipped(),
                    sum.announced(),
                    sum.pending()));
            Stream.of(sum.duplicated(), sum.reordered(), sum.corrupted(), sum.misrouted())
                    .forEach(count -> entries.add(Entry.ofNumber(Text.count(count))));
            entries.add(split(
                    sent.refused() + sent.unknown() + sent.unsent(),
                    List.of("refused", "unknown", "unsent"),
                    sent.refused(),
                    sent.unknown(),
                    sent.unsent()));
            entries.add(Entry.ofNumber(Text.count(runs.stream()
                    .map(RunResult::wire)
                    .filter(Objects::nonNull)
                    .mapToLong(Wire::disconnects)
                    .sum())));
            rows.add(new Row(
                    invalid ? Verdict.INVALID.label() : Text.faults(sum).isEmpty() ? "" : Verdict.FAIL.label(),
                    entries));
        }
        return Table.of(
                "",
                List.of(
                        "Contender",
                        "Expected",
                        "Lost",
                        "Duplicated",
                        "Reordered",
                        "Corrupted",
                        "Misrouted",
                        "Publishes not accepted",
                        "Disconnects"),
                rows);
    }

    private static Entry split(long total, List<String> kinds, long... counts) {
        return new Entry(
                Text.count(total),
                IntStream.range(0, counts.length)
                        .filter(kind -> counts[kind] > 0)
                        .mapToObj(kind -> Text.count(counts[kind]) + " " + kinds.get(kind))
                        .collect(Collectors.joining(", ")),
                true);
    }

    Table unpassedRuns(List<RunResult> runs) {
        List<Row> rows = runs.stream()
                .map(run -> new Row(
                        run.verdict().label(),
                        List.of(
                                Entry.ofText(emphasized(run.verdict())),
                                new Entry(
                                        names.of(run.contender()),
                                        Names.of(new Workload(run.scenario(), run.variant())),
                                        false),
                                Entry.ofNumber(Text.count(run.clients())),
                                Entry.ofNumber(Text.count(run.repeat())),
                                Entry.ofText(Text.reasons(run)))))
                .toList();
        return Table.of("", List.of("Verdict", "Contender", "Clients", "Repeat", "Why"), rows);
    }
}
