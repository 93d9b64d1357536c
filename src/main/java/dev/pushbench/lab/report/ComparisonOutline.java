package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Change;
import dev.pushbench.lab.analysis.Change.Outcome;
import dev.pushbench.lab.analysis.Comparison;
import dev.pushbench.lab.analysis.Digest;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What the page of a comparison says. */
@API(status = INTERNAL)
public final class ComparisonOutline {
    private static final int OPEN_PARTS = 3;

    private final ComparisonText text;
    private final List<Change> changes;
    private final Digest before;
    private final Digest after;

    public ComparisonOutline(Comparison comparison, String oldName, String newName) {
        text = new ComparisonText(comparison);
        changes = comparison.changes().stream()
                .sorted(Comparator.comparing(Change::outcome).reversed())
                .toList();
        before = Digest.of(oldName, comparison.before());
        after = Digest.of(newName, comparison.after());
    }

    public Document document() {
        List<Block> answer = new ArrayList<>(List.of(new Block.Headline(text.verdict(), "")));
        text.warnings().forEach(warning -> answer.add(new Block.Notice(Text.capital(warning), true)));
        answer.addAll(tables(changes.stream().filter(ComparisonText::isNotable).toList()));
        return new Document(
                "comparison",
                "old: " + before.name() + " · new: " + after.name(),
                List.of(
                        new Document.Section("Answer", answer),
                        new Document.Section("Figures", figures()),
                        new Document.Section(
                                "Within tolerance",
                                tables(changes.stream()
                                        .filter(change -> !ComparisonText.isNotable(change))
                                        .toList())),
                        new Document.Section("Results", List.of(Provenance.results(List.of(before, after))))));
    }

    private List<Block> tables(List<Change> shown) {
        List<Row> facts = new ArrayList<>();
        List<Row> figures = new ArrayList<>();
        for (Change change : shown) {
            if (change instanceof Change.Figure figure) {
                figures.add(row(
                        change,
                        Entry.ofText(Text.heading(figure.label(), figure.unit())),
                        Entry.ofNumber(Text.number(figure.before())),
                        Entry.ofNumber(Text.number(figure.after())),
                        difference(figure),
                        Entry.ofNumber(Text.number(figure.allowance()))));
            } else if (change instanceof Change.Fact fact) {
                facts.add(row(change, Entry.ofText(fact.text())));
            }
        }
        return Stream.of(
                        Block.Table.of("", List.of("Verdict", "Where", "Finding"), facts),
                        Block.Table.of(
                                "",
                                List.of("Verdict", "Where", "Figure", "Old", "New", "Change", "Tolerance"),
                                figures))
                .filter(table -> !table.rows().isEmpty())
                .map(Block.class::cast)
                .toList();
    }

    private Row row(Change change, Entry... more) {
        Outcome outcome = change.outcome();
        Stream<Entry> first = Stream.of(
                Entry.ofText(ComparisonText.tag(outcome)).sortedAt(Outcome.WORSE.compareTo(outcome)),
                Entry.ofText(text.names().of(change.where())));
        return new Row(
                outcome == Outcome.WORSE
                        ? Verdict.FAIL.label()
                        : outcome == Outcome.UNCLEAR ? Verdict.INVALID.label() : "",
                Stream.concat(first, Stream.of(more)).toList());
    }

    private static Entry difference(Change.Figure figure) {
        double change = figure.after() - figure.before();
        return new Entry(
                Double.isFinite(change) ? ComparisonText.signed(change) : Text.ABSENT,
                ComparisonText.interval(figure),
                true);
    }

    /** Since the changes are sorted, the workloads and figures that got worse come first. */
    private List<Block> figures() {
        List<Change.Figure> figures = changes.stream()
                .filter(Change.Figure.class::isInstance)
                .map(Change.Figure.class::cast)
                .toList();
        List<Block> blocks = new ArrayList<>();
        for (List<Change.Figure> group : Analysis.group(figures, figure -> Names.size(figure.where()))) {
            String title = Names.size(group.get(0).where());
            List<Chart> charts = Analysis.group(group, Change.Figure::label).stream()
                    .map(same -> chart(title, same))
                    .filter(Chart::saysSomething)
                    .toList();
            if (!charts.isEmpty()) {
                blocks.add(new Block.Fold(title, blocks.size() < OPEN_PARTS, List.of(new Block.Figures(charts))));
            }
        }
        if (!blocks.isEmpty()) {
            blocks.add(
                    new Block.Paragraph(
                            "A bar is the mean of the repeats, with its 95% interval. The verdict rests on Welch's interval for the change, which is in the tables."));
        }
        return blocks;
    }

    private Chart chart(String subtitle, List<Change.Figure> figures) {
        List<Chart.Tick> groups = new ArrayList<>();
        List<Chart.Point> old = new ArrayList<>();
        List<Chart.Point> now = new ArrayList<>();
        for (Change.Figure figure :
                figures.stream().sorted(Comparator.comparing(this::contender)).toList()) {
            old.add(point(groups.size(), figure.before(), before.value(figure.where(), figure.label())));
            now.add(point(groups.size(), figure.after(), after.value(figure.where(), figure.label())));
            groups.add(new Chart.Tick(
                    groups.size(),
                    contender(figure)
                            + (ComparisonText.isNotable(figure) ? ": " + ComparisonText.tag(figure.outcome()) : "")));
        }
        return Chart.bars(
                Text.heading(figures.get(0).label(), figures.get(0).unit()),
                subtitle,
                new Chart.Axis("", false, groups),
                List.of(new Chart.Series("old", 5, old), new Chart.Series("new", 0, now)));
    }

    private String contender(Change change) {
        return text.names().of(change.where().contender());
    }

    private static Chart.Point point(int group, double mean, Digest.@Nullable Value value) {
        return value == null
                ? Chart.Point.at(group, mean)
                : new Chart.Point(
                        group, mean, value.estimate().interval(), value.failed(), value.bound() ? "at least" : "");
    }
}
