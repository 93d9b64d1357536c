package dev.pushbench.lab.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.Doubt;
import dev.pushbench.lab.result.GeneratorLoad;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Verdict;
import dev.pushbench.lab.result.WorkerResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Each worker's part in the runs that had several. */
final class WorkerReport {
    private static final int MOST_TABLES = 50;

    private WorkerReport() {}

    static List<Block> blocks(List<RunResult> runs) {
        List<RunResult> shared =
                runs.stream().filter(run -> run.workers() != null).toList();
        List<Block> blocks = new ArrayList<>();
        for (RunResult run : shared.subList(Math.max(0, shared.size() - MOST_TABLES), shared.size())) {
            blocks.add(new Block.Fold(
                    run.id(), shared.size() == 1 || run.lostAWorker(), List.of(table(requireNonNull(run.workers())))));
        }
        if (!blocks.isEmpty()) {
            blocks.add(new Block.Paragraph(
                    "A local message was sent and received on one worker, so its latency rests on one clock."
                            + " That of a remote message may be off by the errors of both workers' clocks."
                            + (shared.size() > MOST_TABLES
                                    ? " Only the last " + MOST_TABLES + " runs are shown."
                                    : "")));
        }
        return blocks;
    }

    private static Block.Table table(List<WorkerResult> workers) {
        return Block.Table.of(
                "",
                List.of(
                        "Worker",
                        "Clients",
                        "CPU (cores)",
                        "Heap (MB)",
                        "Longest pause (ms)",
                        "Clock error (ms)",
                        "Local p50 (ms)",
                        "Remote p50 (ms)"),
                workers.stream().map(WorkerReport::row).toList());
    }

    private static Block.Row row(WorkerResult worker) {
        Optional<GeneratorLoad> load = Optional.ofNullable(worker.generator());
        return new Block.Row(
                worker.lost() == null ? "" : Verdict.INVALID.label(),
                List.of(
                        new Block.Entry(worker.name(), worker.lost() == null ? "" : "lost: " + worker.lost(), false),
                        Block.Entry.ofNumber(Text.count(worker.clients())),
                        number(load.map(GeneratorLoad::cpuCores)),
                        number(load.map(own -> own.heapBytes() / 1e6)),
                        number(load.map(own -> worker.longestPauseMs())),
                        number(Optional.ofNullable(worker.clockErrorMicros()).map(micros -> micros / 1e3)),
                        number(Optional.ofNullable(worker.localLatencyMs()).map(Latency::p50)),
                        number(Optional.ofNullable(worker.remoteLatencyMs()).map(Latency::p50))));
    }

    private static Block.Entry number(Optional<Double> figure) {
        return Block.Entry.ofNumber(figure.map(Text::number).orElse(Text.ABSENT));
    }

    /** Empty unless a run has the doubt {@code clock}. */
    static Optional<String> caveat(List<RunResult> runs) {
        List<RunResult> doubted =
                runs.stream().filter(run -> run.has(Doubt.CLOCK)).toList();
        long micros = doubted.stream()
                .mapToLong(run -> requireNonNullElse(run.workers(), List.<WorkerResult>of()).stream()
                        .map(worker -> requireNonNullElse(worker.clockErrorMicros(), 0L))
                        .sorted(Comparator.reverseOrder())
                        .limit(2)
                        .reduce(0L, Long::sum))
                .max()
                .orElse(0);
        return Optional.of("In " + Text.count(doubted.size(), "run")
                        + " the workers' clocks were too uncertain for the latency. It is not ranked, and though it reads \"at most\","
                        + " it may be off by up to " + Text.number(micros / 1e3) + " ms either way.")
                .filter(text -> !doubted.isEmpty());
    }
}
