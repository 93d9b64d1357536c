package dev.pushbench.lab.report;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Console;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Shows how far a plan has got: a bar on a terminal, and plain lines anywhere else. */
public final class Progress {
    private static final int BAR_WIDTH = 20;
    private static final int LINE_WIDTH = 79;

    private final PrintStream out;
    private final boolean terminal;
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-progress", true));
    private int total;
    private int done;
    private long startNanos;
    private Duration expected = Duration.ZERO;
    private String status = "";
    private boolean barShown;

    public Progress(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    public static Progress onConsole() {
        return new Progress(System.out, isTerminal());
    }

    @SuppressWarnings("SystemConsoleNull") // Java 22 and later may have a console that is no terminal, and say so.
    private static boolean isTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    /** Says what is about to happen; {@code expected} is the time for what is not yet done. */
    public synchronized void begin(String plan, int total, int done, boolean searches, Duration expected, Path folder) {
        this.total = total;
        this.done = done;
        this.expected = expected;
        this.startNanos = System.nanoTime();
        String unit = searches ? total == 1 ? "search" : "searches" : total == 1 ? "run" : "runs";
        String resumed = done == 0 ? "" : ", " + done + " already done";
        line(plan + ": " + total + " " + unit + resumed + ", about " + Text.time(expected) + ". Saving to " + folder);
        if (terminal) {
            ticker.scheduleAtFixedRate(this::drawBar, 0, 1, TimeUnit.SECONDS);
        }
    }

    public synchronized void status(String status) {
        this.status = status;
        if (terminal) {
            drawBar();
        } else {
            line(counter(done + 1) + status + " ...");
        }
    }

    /** Takes the bar away until the next status, so that another writer's line starts clean. */
    public synchronized void pause() {
        status = "";
        clearBar();
    }

    public synchronized void finished(RunResult run) {
        done++;
        line(counter(done) + summary(run));
    }

    public synchronized void stepped(RunResult step) {
        line(counter(done + 1) + summary(step));
    }

    /** Follows the lines of the search's steps, which name the contender. */
    public synchronized void finished(Capacity capacity) {
        done++;
        line(String.format(
                Locale.ROOT,
                "%sit holds %s%,d clients (limit: %s)",
                counter(done),
                capacity.atLeast() ? "at least " : "",
                capacity.clients(),
                capacity.limit().label()));
    }

    public synchronized void end() {
        ticker.shutdown();
        clearBar();
    }

    public synchronized void line(String text) {
        clearBar();
        out.println(text.replaceAll("\\p{Cc}", " "));
        out.flush();
    }

    private static String summary(RunResult run) {
        Latency latency = run.latencyMs();
        String detail = !run.reasons().isEmpty()
                ? ", " + String.join("; ", run.reasons())
                : latency == null || latency.p99() == null
                        ? ""
                        : String.format(
                                Locale.ROOT, ", p99 %s%,.1f ms", run.isDoubted() ? Text.AT_MOST : "", latency.p99());
        return run.id() + ": " + run.verdict().label() + detail;
    }

    private String counter(int position) {
        return "[" + Math.min(position, total) + "/" + total + "] ";
    }

    private synchronized void drawBar() {
        if (ticker.isShutdown() || status.isEmpty()) {
            return;
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        int filled = (int) Math.min(BAR_WIDTH - 1, BAR_WIDTH * elapsed.toMillis() / Math.max(1, expected.toMillis()));
        String left = elapsed.compareTo(expected) < 0
                ? Text.time(expected.minus(elapsed)) + " left"
                : Text.time(elapsed) + " so far";
        String bar = "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + done + "/" + total + ", " + left
                + ", " + status;
        out.print("\r" + String.format("%-" + LINE_WIDTH + "." + LINE_WIDTH + "s", bar));
        out.flush();
        barShown = true;
    }

    private void clearBar() {
        if (barShown) {
            out.print("\r" + " ".repeat(LINE_WIDTH) + "\r");
            barShown = false;
        }
    }
}
