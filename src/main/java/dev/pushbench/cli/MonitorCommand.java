package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.monitor.Monitor;
import dev.pushbench.lab.monitor.Trace;
import dev.pushbench.lab.report.MonitorOutline;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.report.export.ReportFiles;
import dev.pushbench.lab.result.Machine;
import dev.pushbench.lab.target.ThisMachine;
import java.io.File;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "monitor",
        description =
                "Records and charts a running process and its descendants, with no load, until it ends or until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MonitorCommand implements Callable<Integer> {
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|min|h)");
    private static final Duration SHORTEST = Duration.ofMillis(50);
    private static final Duration LONGEST = Duration.ofDays(365);

    @Spec
    private CommandSpec command;

    @Option(names = "--pid", required = true, paramLabel = "N", description = "The process's id.")
    private int pid;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            defaultValue = "500ms",
            description = "Time between samples, from 50ms. Default: 500ms.")
    private String interval;

    @Option(names = "--duration", paramLabel = "TIME", description = "Stops after this long, as in 90s, 10m or 8h.")
    private @Nullable String duration;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write; a new folder under results if not set.")
    private @Nullable Path out;

    @Override
    public Integer call() throws InterruptedException {
        Duration limit = duration == null ? null : time("--duration", duration);
        Monitor monitor = new Monitor(pid, time("--interval", interval));
        // Only the program's name: its arguments may hold secrets, and the page gets passed around.
        String process = ProcessHandle.of(pid)
                        .flatMap(handle -> handle.info().command())
                        .map(program -> new File(program).getName())
                        .orElse("process")
                + " (" + pid + ")";
        Instant startedAt = Instant.now();
        Machine machine = ThisMachine.describe();
        Path folder = out != null
                ? out
                : Path.of(
                        "results", "monitor-" + pid + "-" + startedAt.toString().replaceAll("[-:]|\\..*", ""));
        PrintWriter console = command.commandLine().getOut();
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            monitor.stop();
            written.join();
        }));
        try {
            console.println(Text.printable(
                    "Recording " + process + " into " + Monitor.unusedFile(folder) + ". Ctrl-C ends it."));
            Trace trace = monitor.record(folder, limit);
            Path page = ReportFiles.write(process, startedAt, machine, trace, folder);
            console.println(MonitorOutline.summary(trace));
            console.println("Report: " + Text.printable(page.toString()));
            return Exit.OK;
        } finally {
            written.complete(true);
        }
    }

    private static Duration time(String option, String text) {
        Matcher parts = TIME.matcher(text.strip());
        double millis = !parts.matches()
                ? 0
                : Double.parseDouble(parts.group(1))
                        * switch (parts.group(2)) {
                            case "ms" -> 1;
                            case "s" -> 1000;
                            case "h" -> 3_600_000;
                            default -> 60_000;
                        };
        if (millis < SHORTEST.toMillis() || millis > LONGEST.toMillis()) {
            throw new LabException(
                    option + " '" + text + "' must be a time from 50ms to a year, such as 500ms, 90s, 10m or 8h");
        }
        return Duration.ofMillis(Math.round(millis));
    }
}
