package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.targetfile.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Copies a process's output to its log, with the target's secrets hidden. */
final class LogCopier {
    /** A server may log a value before the client has it, and no client waits longer than this for a reply. */
    private static final Duration HOLD = Duration.ofSeconds(30);

    private static final int MOST_HELD_CHARACTERS = 32 << 20;

    private final Secrets secrets;
    private final Writer log;
    private final long holdNanos;
    private final Queue<Line> held = new ArrayDeque<>();
    private long heldCharacters;
    private boolean reminderSet;

    private record Line(String text, long dueNanos) {}

    private LogCopier(Secrets secrets, Writer log) {
        this.secrets = secrets;
        this.log = log;
        this.holdNanos = secrets.mayGrow() ? HOLD.toNanos() : 0;
    }

    /** Completes once the output has ended and all of it is in the log, which is then closed. */
    static CompletableFuture<Void> start(InputStream output, Secrets secrets, Writer log) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread copier = new Thread(
                () -> {
                    new LogCopier(secrets, log).copy(output);
                    done.complete(null);
                },
                "lab-server-log");
        copier.setDaemon(true);
        copier.start();
        return done;
    }

    private void copy(InputStream output) {
        try (log;
                BufferedReader in = new BufferedReader(new InputStreamReader(output, UTF_8))) {
            try {
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    add(line, !in.ready());
                }
            } finally {
                writeDue(System.nanoTime() + holdNanos);
            }
        } catch (IOException processEnded) {
            // Ending a process closes its output.
        }
    }

    private synchronized void add(String text, boolean flush) throws IOException {
        held.add(new Line(text, System.nanoTime() + holdNanos));
        heldCharacters += text.length();
        writeDue(System.nanoTime());
        if (flush) {
            log.flush();
        }
        remind();
    }

    private synchronized void writeDue(long nowNanos) throws IOException {
        while (!held.isEmpty() && (nowNanos - held.element().dueNanos >= 0 || heldCharacters > MOST_HELD_CHARACTERS)) {
            String text = held.remove().text;
            heldCharacters -= text.length();
            log.write(secrets.hide(text) + System.lineSeparator());
        }
    }

    /** What is held must reach the log even if the process says no more. */
    private synchronized void remind() {
        if (!reminderSet && !held.isEmpty()) {
            reminderSet = true;
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::catchUp);
        }
    }

    private synchronized void catchUp() {
        try {
            writeDue(System.nanoTime());
            log.flush();
            reminderSet = false;
            remind();
        } catch (IOException closed) {
            // The output has ended, and all was written then.
        }
    }
}
