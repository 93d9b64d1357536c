package dev.pushbench.lab.monitor;

/** A recording made up for a test. */
public final class MadeTrace {
    private MadeTrace() {}

    /** One reading a second, with rising CPU and memory, and always the same threads. */
    public static Trace rising(int seconds) {
        Trace trace = new Trace();
        for (int second = 1; second <= seconds; second++) {
            trace.add(new Reading(second, 1, second / 10.0, second * 50_000_000L, 20, 1));
        }
        return trace;
    }
}
