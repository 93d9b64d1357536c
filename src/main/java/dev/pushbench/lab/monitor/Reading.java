package dev.pushbench.lab.monitor;

/**
 * A process tree over a stretch of time.
 *
 * @param at the stretch's end, in seconds from the start of the recording
 * @param cpuCores the mean over the stretch
 */
public record Reading(double at, double seconds, double cpuCores, long residentBytes, int threads, int processes) {

    /** This stretch and the next as one, with the mean CPU and the peaks of the rest. */
    Reading followedBy(Reading next) {
        double both = seconds + next.seconds;
        return new Reading(
                next.at,
                both,
                (cpuCores * seconds + next.cpuCores * next.seconds) / both,
                Math.max(residentBytes, next.residentBytes),
                Math.max(threads, next.threads),
                Math.max(processes, next.processes));
    }
}
