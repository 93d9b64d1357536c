package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Snapshot;
import dev.pushbench.lab.result.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What the page of a plan that is under way says. */
@API(status = INTERNAL)
public final class LiveOutline {
    private final List<Snapshot> history;

    private LiveOutline(List<Snapshot> history) {
        this.history = history;
    }

    /** The history is that of the present run, or between two runs that of the last. */
    public static Document of(Standing standing, List<Snapshot> history) {
        return new Document(
                standing.plan(),
                Text.count(standing.done()) + " of " + Text.count(standing.total()) + " done"
                        + (standing.secondsLeft() == 0
                                ? ""
                                : " · about " + Text.time(Duration.ofSeconds(standing.secondsLeft())) + " left"),
                List.of(
                        new Document.Section("Now", now(standing)),
                        new Document.Section("Groups", groups(standing.run())),
                        new Document.Section(
                                "Charts", history.isEmpty() ? List.of() : new LiveOutline(history).charts()),
                        new Document.Section(
                                "Latest results",
                                standing.outcomes().isEmpty()
                                        ? List.of()
                                        : List.of(new Block.Bullets(standing.outcomes())))));
    }

    private static List<Block> now(Standing standing) {
        Snapshot run = standing.run();
        if (run == null) {
            return List.of(new Block.Notice(
                    standing.status().isEmpty() ? "No run is under way." : "Under way: " + standing.status() + ".",
                    false));
        }
        return List.of(
                new Block.Notice(
                        ProgressLine.whole(standing),
                        !ProgressLine.troubles(run).isEmpty()),
                new Block.Paragraph(
                        "The p99 and the faults are those of the run so far. Its audit has the last word."));
    }

    private static List<Block> groups(@Nullable Snapshot run) {
        if (run == null || run.groups().isEmpty()) {
            return List.of();
        }
        return List.of(Block.Table.of(
                "",
                List.of("Group", "p50 (ms)", "p99 (ms)", "Faults"),
                run.groups().stream().map(LiveOutline::row).toList()));
    }

    private static Block.Row row(Snapshot.Group group) {
        String faults = Stream.of(Fault.values())
                .filter(fault -> group.faults().getOrDefault(fault, 0L) > 0)
                .map(fault -> Text.count(group.faults().getOrDefault(fault, 0L)) + " " + Snapshot.label(fault))
                .collect(Collectors.joining(", "));
        return new Block.Row(
                faults.isEmpty() ? "" : Verdict.FAIL.label(),
                List.of(
                        Block.Entry.ofText(group.name()),
                        millis(group.p50Ms()),
                        millis(group.p99Ms()),
                        Block.Entry.ofText(faults.isEmpty() ? "none yet" : faults)));
    }

    private static Block.Entry millis(@Nullable Double time) {
        return Block.Entry.ofNumber(time == null ? Text.ABSENT : Text.number(time));
    }

    private List<Block> charts() {
        return List.of(
                new Block.Paragraph(history.get(0).id()),
                new Block.Figures(Stream.of(
                                chart(
                                        "Deliveries a second",
                                        series(
                                                "deliveries",
                                                0,
                                                run -> run.recent().deliveriesPerSecond())),
                                chart(
                                        "Latency in each second (ms)",
                                        series("p50", 0, run -> run.recent().p50Ms()),
                                        series("p99", 1, run -> run.recent().p99Ms())),
                                chart(
                                        "Faults so far",
                                        Stream.of(Fault.values())
                                                .filter(fault -> history.stream()
                                                        .anyMatch(run ->
                                                                run.faults().getOrDefault(fault, 0L) > 0))
                                                .map(fault -> series(
                                                        Snapshot.label(fault),
                                                        List.of(Fault.values()).indexOf(fault),
                                                        run -> run.faults().get(fault)))
                                                .toArray(Chart.Series[]::new)),
                                chart("Clients", series("clients", 0, Snapshot::clients)),
                                chart(
                                        "Server CPU (cores)",
                                        series("CPU", 0, run -> run.recent().cpuCores())),
                                chart("Server's resident memory (MB)", series("memory", 0, LiveOutline::megabytes)))
                        .filter(chart -> !chart.isEmpty())
                        .toList()));
    }

    private static @Nullable Double megabytes(Snapshot run) {
        Long bytes = run.recent().residentBytes();
        return bytes == null ? null : bytes / 1e6;
    }

    private Chart chart(String title, Chart.Series... series) {
        return new Chart(
                title,
                history.get(0).id(),
                Chart.Axis.linear("seconds"),
                Chart.Axis.linear(""),
                true,
                List.of(series),
                List.of(),
                List.of());
    }

    private Chart.Series series(String label, int style, Function<Snapshot, @Nullable Number> figure) {
        List<Chart.Point> points = new ArrayList<>();
        for (Snapshot run : history) {
            Number value = figure.apply(run);
            if (value != null) {
                points.add(Chart.Point.at(run.seconds(), value.doubleValue()));
            }
        }
        return new Chart.Series(label, style, points);
    }
}
