package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Analysis;
import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.LimitCheck;
import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Limit;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.Result;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apiguardian.api.API;

/** What a pull request shows of a result. It stays short however many runs there are. */
@API(status = INTERNAL)
public final class GateSummary {
    private static final int MOST_ROWS = 20;
    private static final int MOST_FAILURES = 10;
    private static final int MOST_LIMITS = 8;
    private static final int LONGEST_MESSAGE = 300;

    private GateSummary() {}

    public static Document of(Analysis analysis, List<Gate.Suite> suites) {
        Result result = analysis.result();
        List<Gate.Check> checks =
                suites.stream().flatMap(suite -> suite.checks().stream()).toList();
        long failed = count(checks, Gate.Status.FAILED);
        long unknown = count(checks, Gate.Status.ERROR);
        String tally = Text.count(count(checks, Gate.Status.PASSED), "check") + " passed"
                + (failed == 0 ? "" : ", " + Text.count(failed) + " failed")
                + (unknown == 0 ? "" : ", " + Text.count(unknown) + " could not be made");
        return new Document(
                result.plan().name() + ": " + (failed > 0 ? "failed" : unknown > 0 ? "inconclusive" : "passed"),
                tally + " · " + Provenance.summary(result),
                List.of(
                        new Document.Section("What did not pass", failures(suites)),
                        new Document.Section("Capacity", capacities(analysis)),
                        new Document.Section("Runs", result.capacities().isEmpty() ? table(analysis) : List.of())));
    }

    private static long count(List<Gate.Check> checks, Gate.Status status) {
        return checks.stream().filter(check -> check.status() == status).count();
    }

    private static List<Block> failures(List<Gate.Suite> suites) {
        List<String> lines = new ArrayList<>();
        for (Gate.Suite suite : suites) {
            List<String> messages = suite.checks().stream()
                    .filter(check -> check.status().isBad())
                    .map(Gate.Check::message)
                    .toList();
            if (!messages.isEmpty()) {
                // The cause of a run that broke comes last, after all that it left unmeasured.
                boolean broke = suite.checks().stream().noneMatch(check -> check.status() == Gate.Status.PASSED);
                String text = broke ? messages.get(messages.size() - 1) : String.join("; ", messages);
                lines.add(suite.name() + ": "
                        + (text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text));
            }
        }
        return firstOf(lines, MOST_FAILURES, Block.Bullets::new);
    }

    private static List<Block> capacities(Analysis analysis) {
        Answer answer = new Answer(analysis);
        return firstOf(
                analysis.workloads().stream()
                        .filter(workload -> !analysis.headrooms(workload).isEmpty())
                        .flatMap(workload ->
                                answer.about(workload).stream().map(sentence -> Names.of(workload) + ": " + sentence))
                        .toList(),
                MOST_ROWS,
                Block.Bullets::new);
    }

    private static List<Block> table(Analysis analysis) {
        Objective objective = analysis.result().plan().objective();
        List<Limit> limits = objective.allLimits().stream().limit(MOST_LIMITS).toList();
        List<String> heading = new ArrayList<>(List.of("Run", "Clients", "Passed"));
        limits.forEach(limit -> heading.add(limit.describe()));
        heading.add("Delivery faults");
        Names names = new Names(analysis.contenders());
        return firstOf(
                analysis.cells().stream()
                        .sorted(Comparator.comparing(
                                cell -> cell.count(Verdict.PASS) == cell.runs().size()))
                        .toList(),
                MOST_ROWS,
                cells -> Block.Table.of(
                        analysis.result().plan().repeats() > 1 ? "Each figure is the worst of its repeats" : "",
                        heading,
                        cells.stream().map(cell -> row(cell, names, limits)).toList()));
    }

    private static Block.Row row(Cell cell, Names names, List<Limit> limits) {
        List<Block.Entry> entries = new ArrayList<>();
        entries.add(Block.Entry.ofText(Names.of(cell.workload()) + " " + names.of(cell.contender())));
        entries.add(Block.Entry.ofNumber(Text.count(cell.clients())));
        entries.add(Block.Entry.ofNumber(
                cell.count(Verdict.PASS) + " of " + cell.runs().size()));
        for (Limit limit : limits) {
            entries.add(Block.Entry.ofNumber(worst(limit, cell.runs())));
        }
        String faults = Text.faults(Delivery.sumOf(cell.runs()));
        boolean audited = cell.runs().stream().anyMatch(run -> run.delivery() != null);
        entries.add(Block.Entry.ofText(!audited ? Text.ABSENT : faults.isEmpty() ? "none" : faults));
        return new Block.Row("", entries);
    }

    private static String worst(Limit limit, List<RunResult> runs) {
        String worst = Text.ABSENT;
        double badness = Double.NEGATIVE_INFINITY;
        for (RunResult run : runs) {
            LimitCheck check = LimitCheck.of(limit, run);
            Double measured = check.measured();
            if (measured != null && (limit.atLeast() ? -measured : measured) > badness) {
                badness = limit.atLeast() ? -measured : measured;
                worst = (run.isDoubted() && check.isTiming() ? Text.AT_MOST : "")
                        + (measured.isInfinite() ? Text.number(measured) : limit.withUnit(Text.number(measured)));
            }
        }
        return worst;
    }

    private static <T> List<Block> firstOf(List<T> items, int most, Function<List<T>, Block> block) {
        if (items.size() <= most) {
            return items.isEmpty() ? List.of() : List.of(block.apply(items));
        }
        return List.of(
                block.apply(items.subList(0, most)),
                new Block.Paragraph("The report has " + Text.count(items.size() - most) + " more."));
    }
}
