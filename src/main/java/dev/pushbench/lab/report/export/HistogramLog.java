package dev.pushbench.lab.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.analysis.Cell;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.HdrHistogram.HistogramLogWriter;

/** An HdrHistogram log with one interval for each valid repeat, so that its tools merge them. */
final class HistogramLog {
    private HistogramLog() {}

    static String of(Cell cell) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, UTF_8);
        HistogramLogWriter log = new HistogramLogWriter(out);
        log.outputLogFormatVersion();
        log.outputComment("Delivery latency in microseconds; the maximum column is in milliseconds.");
        log.outputLegend();
        double clock = 0;
        for (RunResult run : cell.valid()) {
            Latency latency = run.latencyMs();
            log.outputComment("Repeat " + run.repeat() + ": "
                    + (run.delivery() == null
                            ? "not measured"
                            : run.delivery().lost() + " lost, which no histogram holds"));
            if (latency != null) {
                double length = run.seconds("load");
                log.outputIntervalHistogram(clock, clock + length, latency.decode(), 1000);
                clock += length;
            }
        }
        return bytes.toString(UTF_8);
    }
}
