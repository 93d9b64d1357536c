package dev.pushbench.lab.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.analysis.Unit;
import dev.pushbench.lab.monitor.Reading;
import dev.pushbench.lab.monitor.Trace;
import dev.pushbench.lab.result.Machine;
import java.time.Instant;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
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
        List<Chart> charts = Stream.of(
                        chart(process, steps, "CPU (cores)", Reading::cpuCores),
                        chart(process, steps, "Resident memory (MB)", step -> step.residentBytes() / 1e6),
                        chart(process, steps, "Threads", Reading::threads),
                        chart(process, steps, "Processes", Reading::processes))
                .filter(chart -> !chart.isEmpty())
                .toList();
        return new Document(
                process,
                Provenance.time(startedAt) + " · " + Provenance.machine(machine),
                List.of(new Document.Section(
                        "Recording",
                        List.of(
                                new Block.Notice(summary(trace), false),
                                new Block.Paragraph(
                                        "The process and its descendants together; memory that they share counts once for each."
                                                + " In a long recording a point stands for several samples: their mean CPU, and their peak otherwise."
                                                + " Every sample is in monitor.csv."),
                                new Block.Figures(charts)))));
    }

    private static Chart chart(String process, List<Reading> steps, String title, ToDoubleFunction<Reading> figure) {
        List<Chart.Point> points = steps.stream()
                .map(step -> Chart.Point.at(step.at(), figure.applyAsDouble(step)))
                .toList();
        return new Chart(
                title,
                process,
                Chart.Axis.linear("seconds"),
                Chart.Axis.linear(""),
                true,
                List.of(new Chart.Series("process tree", 0, points)),
                List.of(),
                List.of());
    }
}
