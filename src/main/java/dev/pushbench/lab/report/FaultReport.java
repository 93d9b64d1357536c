package dev.pushbench.lab.report;

import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Says whom lost messages were lost for, and whether faults go with reconnects. */
final class FaultReport {
    private static final int MOST_RUNS = 24;

    private FaultReport() {}

    static List<Block> blocks(List<RunResult> runs) {
        List<RunResult> faulty =
                runs.stream().filter(run -> run.faults() != null).toList();
        if (faulty.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        faulty.stream()
                .limit(MOST_RUNS)
                .forEach(run -> line(List.of(run)).ifPresent(line -> lines.add(run.id() + ": " + line + ".")));
        if (faulty.size() > MOST_RUNS) {
            lines.add(Text.count(faulty.size() - MOST_RUNS, "more run") + " had faults too.");
        }
        long listed = sum(faulty, faults -> faults.first().size());
        long total = sum(faulty, Faults::total);
        return List.of(
                new Block.Heading("Which messages"),
                new Block.Bullets(lines),
                new Block.Paragraph("export/faults.csv lists "
                        + (listed < total
                                ? "the first " + Text.count(listed) + " of the " + Text.count(total) + " faults"
                                : "each fault")
                        + " with its client, message and time, so that you can find it in the server's logs."));
    }

    /** Empty if the repeats had no fault. */
    static Optional<String> line(List<RunResult> repeats) {
        long total = sum(repeats, Faults::total);
        if (total == 0) {
            return Optional.empty();
        }
        if (repeats.stream().anyMatch(run -> run.streams() != null)) {
            // A reply has one reader, who does not reconnect.
            return Optional.of(Text.count(total, "fault") + " among the " + StreamReport.audited(repeats));
        }
        List<String> lost = new ArrayList<>();
        long everyone = sum(repeats, Faults::lostForEveryone);
        long some = sum(repeats, Faults::lostForSome);
        if (everyone > 0) {
            lost.add(Text.count(everyone, "message") + " lost for everyone");
        }
        if (some > 0) {
            lost.add(Text.count(some, "message") + " lost for some clients only");
        }
        long near = sum(repeats, Faults::nearReconnect);
        String reconnects = near == 0
                ? "no fault near a reconnect"
                : Text.count(near) + " of " + Text.count(total, "fault") + " within a second of a reconnect";
        return Optional.of((lost.isEmpty() ? "" : Text.and(lost) + "; ") + reconnects);
    }

    private static long sum(List<RunResult> runs, ToLongFunction<Faults> count) {
        return runs.stream()
                .map(RunResult::faults)
                .filter(Objects::nonNull)
                .mapToLong(count)
                .sum();
    }
}
