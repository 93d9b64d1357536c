package dev.pushbench.lab.report;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.analysis.Estimate;
import dev.pushbench.lab.analysis.Metric;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Says what became of streamed replies, and what their runs' latency and audit stand for. */
final class StreamReport {

    private StreamReport() {}

    /** Empty unless the repeats asked for streamed replies. */
    static List<String> details(List<RunResult> repeats) {
        return total(repeats)
                .map(all -> List.of(
                        Text.count(all.started()) + " started, " + Text.count(all.finished()) + " finished, "
                                + Text.count(all.truncated()) + " truncated, " + Text.count(all.failed()) + " failed; "
                                + Text.count(all.tokens(), "token"),
                        "first token " + times(repeats, Metric.FIRST_TOKEN_P50, Metric.FIRST_TOKEN_P99) + "; token gap "
                                + times(repeats, Metric.TOKEN_GAP_P50, Metric.TOKEN_GAP_P99)))
                .orElse(List.of());
    }

    private static String times(List<RunResult> repeats, Metric p50, Metric p99) {
        Estimate middle = p50.over(repeats);
        Estimate tail = p99.over(repeats);
        return middle == null || tail == null
                ? "not measured"
                : "p50 " + Text.amount(middle, p50.unit()) + ", p99 " + Text.amount(tail, p99.unit());
    }

    /** What the audit counted in these runs, in the plural. */
    static String audited(List<RunResult> runs) {
        List<String> kinds = runs.stream()
                .filter(run -> run.delivery() != null)
                .map(run -> run.streams() == null ? "messages" : run.streams().source() ? "tokens" : "replies")
                .distinct()
                .toList();
        return kinds.size() == 1 ? kinds.get(0) : "messages";
    }

    /** Whole replies have no order, and cannot come twice. */
    static boolean sawOrder(List<RunResult> runs) {
        return streams(runs).allMatch(Streams::source);
    }

    static List<String> caveats(List<RunResult> runs) {
        List<String> caveats = new ArrayList<>();
        total(runs)
                .filter(all -> all.finished() < all.started())
                .ifPresent(all -> caveats.add("Not every reply finished: of " + Text.count(all.started()) + ", "
                        + Text.count(all.truncated()) + " truncated and " + Text.count(all.failed()) + " failed."));
        if (streams(runs).anyMatch(Streams::source)) {
            caveats.add(
                    "With the lab's source as the model, a delivery is a token, and its latency is the time from the source to the client.");
        }
        if (!sawOrder(runs)) {
            caveats.add(
                    "With the server's own model, a delivery is a whole reply, and its latency is the time to its first token."
                            + " A token that is lost within a reply cannot be seen.");
        }
        return caveats;
    }

    static List<Block> blocks(List<Cell> cells, Names names) {
        List<Block.Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            total(cell.valid()).ifPresent(all -> {
                List<Block.Entry> entries = new ArrayList<>(
                        List.of(new Block.Entry(names.of(cell.contender()), Names.of(cell.workload()), false)));
                LongStream.of(
                                cell.clients(),
                                all.started(),
                                all.finished(),
                                all.truncated(),
                                all.failed(),
                                all.tokens())
                        .forEach(count -> entries.add(Block.Entry.ofNumber(Text.count(count))));
                rows.add(new Block.Row(all.allWhole() ? "" : Verdict.FAIL.label(), entries));
            });
        }
        return rows.isEmpty()
                ? List.of()
                : List.of(Block.Table.of(
                        "Streamed replies",
                        List.of("Contender", "Clients", "Started", "Finished", "Truncated", "Failed", "Tokens"),
                        rows));
    }

    private static Optional<Streams> total(List<RunResult> runs) {
        return streams(runs).reduce(Streams::plus);
    }

    private static Stream<Streams> streams(List<RunResult> runs) {
        return runs.stream().map(RunResult::streams).filter(Objects::nonNull);
    }
}
