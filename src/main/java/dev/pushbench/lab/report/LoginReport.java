package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.report.Block.Entry;
import dev.pushbench.lab.report.Block.Row;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.StepTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** How long the steps before connecting took, for targets that have any. */
final class LoginReport {

    private LoginReport() {}

    /** One step over all repeats. */
    private record Step(String name, Histogram micros, long failed) {

        Step plus(Step other) {
            micros.add(other.micros);
            return new Step(name, micros, failed + other.failed);
        }

        long requests() {
            return micros.getTotalCount() + failed;
        }

        String millis(double percentile) {
            Double millis = Latency.percentile(micros, 0, percentile);
            return millis == null ? Text.ABSENT : Text.number(millis);
        }
    }

    /** The console's lines under a row. */
    static List<String> lines(List<RunResult> repeats) {
        return steps(repeats).stream()
                .map(step -> "before step " + step.name + ": " + Text.count(step.requests(), "request")
                        + (step.failed == 0 ? "" : ", " + Text.count(step.failed) + " failed")
                        + (step.requests() == step.failed
                                ? ""
                                : ", p50 " + step.millis(50) + " ms, p99 " + step.millis(99) + " ms"))
                .toList();
    }

    static List<Block> blocks(List<Cell> cells, Names names) {
        List<Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            for (Step step : steps(cell.runs())) {
                rows.add(TargetTables.row(
                        cell,
                        names,
                        Entry.ofText(step.name),
                        Entry.ofNumber(Text.count(step.requests())),
                        Entry.ofNumber(Text.count(step.failed)),
                        Entry.ofNumber(step.millis(50)),
                        Entry.ofNumber(step.millis(99))));
            }
        }
        return TargetTables.table(
                "The steps before connecting, whose time is not in the time to connect",
                rows,
                "Step",
                "Requests",
                "Failed",
                "p50 (ms)",
                "p99 (ms)");
    }

    private static Collection<Step> steps(List<RunResult> repeats) {
        Map<String, Step> steps = new LinkedHashMap<>();
        for (RunResult run : repeats) {
            for (StepTime step : requireNonNullElse(run.before(), List.<StepTime>of())) {
                Histogram micros =
                        step.timeMs() == null ? new Histogram(3) : step.timeMs().decode();
                steps.merge(step.step(), new Step(step.step(), micros, step.failed()), Step::plus);
            }
        }
        return steps.values();
    }
}
