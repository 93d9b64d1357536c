package dev.pushbench.lab.worker;

import java.util.Comparator;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Holds the bounds on the workers' clocks against what the messages show. All figures are in microseconds. */
final class ClockErrors {
    /** With fewer, two medians differ by chance. */
    private static final long FEWEST_FOR_MEDIAN = 100;

    private ClockErrors() {}

    /** What one worker saw. Its local latencies rest on its own clock alone. */
    record Evidence(long bound, long local, long localMedian, long remote, long remoteMedian, long mostEarly) {
        static Evidence of(long bound, Histogram local, Histogram remote, long mostEarly) {
            return new Evidence(
                    bound,
                    local.getTotalCount(),
                    local.getValueAtPercentile(50),
                    remote.getTotalCount(),
                    remote.getValueAtPercentile(50),
                    mostEarly);
        }
    }

    /**
     * Each worker's error: its bound, or more where the messages refute that.
     *
     * @param alike whether a worker's own messages and the others' are the same kind of traffic
     */
    static List<Long> of(List<Evidence> workers, boolean alike) {
        long largest = workers.stream().mapToLong(Evidence::bound).max().orElse(0);
        return workers.stream()
                .map(worker -> {
                    long shown = Math.max(worker.mostEarly, alike && largest > 0 ? differenceOfMedians(worker) : 0);
                    return shown > worker.bound + largest ? shown : worker.bound;
                })
                .toList();
    }

    /** Less what the order in which a server writes to its clients can explain. */
    private static long differenceOfMedians(Evidence worker) {
        return Math.min(worker.local, worker.remote) < FEWEST_FOR_MEDIAN
                ? 0
                : Math.abs(worker.remoteMedian - worker.localMedian) - worker.localMedian / 2;
    }

    /** The most by which a latency may be off: the errors of a sender and of a receiver. */
    static long ofLatency(List<Evidence> workers, List<Long> errors) {
        return workers.stream().allMatch(worker -> worker.remote == 0)
                ? 0
                : errors.stream().sorted(Comparator.reverseOrder()).limit(2).reduce(0L, Long::sum);
    }
}
