package dev.pushbench.server.engine.cursor;

/** Something in a {@link Sweeper}'s queue. It is there at most once. */
abstract class SweepTask {
    boolean queued;

    /** Does some work, stopping once {@code budget} is spent, and returns what it cost. */
    abstract long work(long budget);
}
