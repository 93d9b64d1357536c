package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.monitor.Reading;
import dev.pushbench.lab.monitor.Trace;
import dev.pushbench.lab.result.Machine;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apiguardian.api.API;

/** What the page of a recorded process tree says. */
@API(status = INTERNAL)
public final class MonitorOutline {
    private MonitorOutline() {}

    public static String summary(Trace trace) {
        return trace.whole()
                .map(whole -> "Over " + Text.number(whole.seconds()) + " s, CPU averaged "
                        + Text.amount(whole.cpuCores(), Unit.CORES)
                        + " and peaked at " + Text.number(trace.peakCpuCores()) + ". Resident memory peaked at "
                        + Text.amount(whole.residentBytes() / 1e6, Unit.MEGABYTES) + ".")
                .orElse("The recording ended before its first sample.");
    }

    public static Document of(String process, Instant startedAt, Machine machine, Trace trace) {
        List<Reading> steps = trace.steps();
        List<Chart> all = List.of(
                chart(process, steps, 0, "CPU (cores)", Reading::cpuCores),
                chart(process, steps, 1, "Resident memory (MB)", step -> step.residentBytes() / 1e6),
                chart(process, steps, 2, "Threads", Reading::threads),
                chart(process, steps, 3, "Processes", Reading::processes));
        List<Block> blocks = new ArrayList<>(List.of(new Block.Headline(summary(trace), "")));
        if (!steps.isEmpty()) {
            blocks.add(
                    new Block.Figures(all.stream().filter(Chart::saysSomething).toList()));
            blocks.add(Block.Table.of(
                    "",
                    List.of("Figure", "At the start", "At the end"),
                    all.stream().map(MonitorOutline::row).toList()));
        }
        blocks.add(new Block.Paragraph(
                "The process and its descendants together; memory that they share counts once for each."
                        + " In a long recording a point stands for several samples: their mean CPU, and their peak otherwise."
                        + " A figure that hardly changed has no chart. Every sample is in monitor.csv."));
        return new Document(
                process,
                Provenance.time(startedAt) + " · " + Provenance.machine(machine),
                List.of(new Document.Section("Recording", blocks)));
    }

    private static Block.Row row(Chart chart) {
        List<Chart.Point> points = chart.points();
        return new Block.Row(
                "",
                List.of(
                        Block.Entry.ofText(chart.title()),
                        Block.Entry.ofNumber(Text.number(points.get(0).y())),
                        Block.Entry.ofNumber(
                                Text.number(points.get(points.size() - 1).y()))));
    }

    private static Chart chart(
            String process, List<Reading> steps, int style, String title, ToDoubleFunction<Reading> figure) {
        List<Chart.Point> points = steps.stream()
                .map(step -> Chart.Point.at(step.at(), figure.applyAsDouble(step)))
                .toList();
        return new Chart(
                title,
                process,
                Chart.Axis.linear("seconds"),
                Chart.Axis.linear(""),
                true,
                List.of(new Chart.Series("process tree", style, points)),
                List.of(),
                List.of());
    }
}
