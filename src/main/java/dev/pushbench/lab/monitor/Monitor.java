package dev.pushbench.lab.monitor;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.target.ProcessTree;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Samples a process tree into {@code monitor.csv}, a line at a time, so that even a kill loses nothing. */
public final class Monitor {
    private final ProcessTree tree;
    private final Duration interval;
    private final CountDownLatch stopped = new CountDownLatch(1);

    public Monitor(long pid, Duration interval) {
        this.tree = new ProcessTree(pid);
        this.interval = interval;
    }

    /** The file that a recording in this folder would go to, unless it is taken. */
    public static Path unusedFile(Path folder) {
        Path file = folder.resolve("monitor.csv");
        if (Files.exists(file)) {
            throw new LabException(folder + " already holds a recording; choose another folder with --out");
        }
        return file;
    }

    /** Returns when the process ends, the time is up or {@link #stop} is called. */
    public Trace record(Path folder, @Nullable Duration limit) throws InterruptedException {
        Path file = unusedFile(folder);
        try {
            Files.createDirectories(folder);
            try (Writer csv = Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW)) {
                return sample(csv, limit == null ? Long.MAX_VALUE : limit.toNanos());
            }
        } catch (IOException e) {
            throw new LabException("cannot write " + file + " (" + e + "); choose another folder with --out", e);
        }
    }

    /** Safe to call from any thread. */
    public void stop() {
        stopped.countDown();
    }

    private Trace sample(Writer csv, long limitNanos) throws IOException, InterruptedException {
        csv.write("time,seconds,cpu_cores,resident_bytes,threads,processes\r\n");
        Trace trace = new Trace();
        ProcessTree.Usage before = tree.sample();
        long start = System.nanoTime();
        long elapsed = 0;
        while (before != null && elapsed < limitNanos && !stopped.await(interval.toNanos(), TimeUnit.NANOSECONDS)) {
            ProcessTree.Usage usage = tree.sample();
            long now = System.nanoTime() - start;
            if (usage != null) {
                Reading reading = new Reading(
                        now / 1e9,
                        (now - elapsed) / 1e9,
                        (double) (usage.cpuNanos() - before.cpuNanos()) / (now - elapsed),
                        usage.residentBytes(),
                        usage.threads(),
                        usage.processes());
                trace.add(reading);
                csv.write(String.format(
                        Locale.ROOT,
                        "%s,%.3f,%.3f,%d,%d,%d\r\n",
                        Instant.now().truncatedTo(ChronoUnit.MILLIS),
                        reading.at(),
                        reading.cpuCores(),
                        reading.residentBytes(),
                        reading.threads(),
                        reading.processes()));
                csv.flush();
            }
            before = usage;
            elapsed = now;
        }
        return trace;
    }
}
