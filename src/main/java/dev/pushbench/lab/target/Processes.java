package dev.pushbench.lab.target;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Ends processes that the lab started. */
final class Processes {
    private static final Duration GRACE = Duration.ofSeconds(6);

    private Processes() {}

    /** Asks the roots to end, and then kills what is left of them, their descendants and the orphans. */
    static void end(Collection<ProcessHandle> roots, Collection<ProcessHandle> orphans) {
        List<ProcessHandle> all = Stream.concat(roots.stream(), orphans.stream())
                .filter(ProcessHandle::isAlive)
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList();
        roots.forEach(ProcessHandle::destroy);
        await(roots);
        all.forEach(ProcessHandle::destroyForcibly);
        await(roots);
    }

    private static void await(Collection<ProcessHandle> processes) {
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (processes.stream().anyMatch(ProcessHandle::isAlive)
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }
}
