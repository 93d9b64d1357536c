package dev.pushbench.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Capacity;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Snapshot;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Console;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** Shows how far a plan has got: one updating line on a terminal, and a plain line now and then anywhere else. */
public final class Progress {
    private static final int USUAL_COLUMNS = 80;
    private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(10);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);
    private static final int MOST_OUTCOMES = 20;

    private final PrintStream out;

    /** Zero for a log. */
    private final int columns;

    private final LongSupplier nanoClock;
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-progress", true));
    private final List<Consumer<Standing>> listeners = new CopyOnWriteArrayList<>();
    private final Deque<String> outcomes = new ArrayDeque<>();
    private String plan = "";
    private int total;
    private int done;
    private long endNanos;
    private long lastLineNanos;
    private String status = "";
    private Supplier<Optional<Snapshot>> watched = Optional::empty;

    /** The width of the updating line; 0 if none is shown. */
    private int shown;

    public Progress(PrintStream out, boolean terminal) {
        this(out, terminal ? USUAL_COLUMNS : 0, System::nanoTime);
    }

    Progress(PrintStream out, int columns, LongSupplier nanoClock) {
        this.out = out;
        this.columns = columns;
        this.nanoClock = nanoClock;
    }

    public static Progress onConsole() {
        boolean updates = isTerminal() && !"dumb".equals(System.getenv("TERM"));
        return new Progress(System.out, updates ? terminalColumns() : 0, System::nanoTime);
    }

    /** Java cannot tell, and a line that wraps cannot be drawn over. */
    private static int terminalColumns() {
        try {
            Process stty = new ProcessBuilder("stty", "size")
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Matcher size = Pattern.compile("\\d+ ([1-9]\\d{1,3})\\s*")
                    .matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
            return size.matches() ? Integer.parseInt(size.group(1)) : USUAL_COLUMNS;
        } catch (IOException noStty) {
            return USUAL_COLUMNS;
        }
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
        this.plan = plan;
        this.total = total;
        this.done = done;
        expect(expected);
        String unit = searches ? total == 1 ? "search" : "searches" : total == 1 ? "run" : "runs";
        String resumed = done == 0 ? "" : ", " + done + " already done";
        line(plan + ": " + total + " " + unit + resumed + ", about " + Text.time(expected) + ". Saving to " + folder);
        ticker.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }

    /** Corrects the time that is left. */
    @API(status = INTERNAL)
    public synchronized void expect(Duration left) {
        endNanos = nanoClock.getAsLong() + left.toNanos();
    }

    /** Has the listener told how the plan stands, once a second. */
    @API(status = INTERNAL)
    public void tell(Consumer<Standing> listener) {
        listeners.add(listener);
    }

    /** Shows a run's figures until the next status, or its end. */
    @API(status = INTERNAL)
    public synchronized void watch(Supplier<Optional<Snapshot>> run) {
        watched = run;
    }

    public synchronized void status(String status) {
        this.status = status;
        this.watched = Optional::empty;
        if (columns > 0) {
            draw(standing());
        } else {
            line(counter(done + 1) + status + " ...");
        }
    }

    /** Takes the updating line away until the next status, so that another writer's line starts clean. */
    public synchronized void pause() {
        status = "";
        watched = Optional::empty;
        erase();
    }

    public synchronized void finished(RunResult run) {
        done++;
        outcome(counter(done) + summary(run));
    }

    public synchronized void stepped(RunResult step) {
        outcome(counter(done + 1) + summary(step));
    }

    /** Follows the lines of the search's steps, which name the contender. */
    public synchronized void finished(Capacity capacity) {
        done++;
        outcome(String.format(
                Locale.ROOT,
                "%sit holds %s%,d clients (limit: %s)",
                counter(done),
                capacity.atLeast() ? "at least " : "",
                capacity.clients(),
                capacity.limit().label()));
    }

    private void outcome(String text) {
        pause();
        line(text);
        outcomes.addFirst(text);
        if (outcomes.size() > MOST_OUTCOMES) {
            outcomes.removeLast();
        }
    }

    public synchronized void end() {
        ticker.shutdown();
        pause();
    }

    public synchronized void line(String text) {
        erase();
        out.println(Text.printable(text));
        out.flush();
        lastLineNanos = nanoClock.getAsLong();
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
        return ProgressLine.counter(position, total);
    }

    void tick() {
        Standing standing = show();
        // Outside the lock, so that a listener that is stuck holds up no run.
        listeners.forEach(listener -> listener.accept(standing));
    }

    private synchronized Standing show() {
        Standing standing = standing();
        Snapshot run = standing.run();
        if (columns > 0) {
            draw(standing);
        } else if (run != null) {
            // Worded every time, so that the first line to be printed loads no classes in the middle of a load.
            String text = ProgressLine.whole(standing);
            if (nanoClock.getAsLong() - lastLineNanos
                    >= silenceAt(run.seconds()).toNanos()) {
                line(text);
            }
        }
        return standing;
    }

    /** A fifth of the run so far, so that a run of hours does not fill a log. */
    private static Duration silenceAt(double seconds) {
        return Duration.ofSeconds(
                Math.min(LONGEST_SILENCE.toSeconds(), Math.max(SHORTEST_SILENCE.toSeconds(), (long) seconds / 5)));
    }

    private Standing standing() {
        return new Standing(
                plan,
                total,
                done,
                Math.max(0, TimeUnit.NANOSECONDS.toSeconds(endNanos - nanoClock.getAsLong())),
                status,
                watched.get().orElse(null),
                List.copyOf(outcomes));
    }

    private void draw(Standing standing) {
        if (ticker.isShutdown() || status.isEmpty()) {
            return;
        }
        // Some terminals wrap as soon as the last column is written.
        String text = ProgressLine.within(columns - 1, standing);
        int width = ProgressLine.width(text);
        out.print("\r" + text + " ".repeat(Math.max(0, shown - width)));
        out.flush();
        shown = width;
    }

    private void erase() {
        if (shown > 0) {
            out.print("\r" + " ".repeat(shown) + "\r");
            out.flush();
            shown = 0;
        }
    }
}
