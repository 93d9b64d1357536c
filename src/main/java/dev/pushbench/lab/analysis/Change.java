package dev.pushbench.lab.analysis;

import org.jspecify.annotations.Nullable;

/** Something that a comparison found out about one contender at one workload. */
public sealed interface Change {

    /** The clients are {@link #ANY_SIZE} for a capacity. */
    Cell.Key where();

    Outcome outcome();

    int ANY_SIZE = -1;

    /** From the best to the worst. */
    enum Outcome {
        BETTER,
        /** No worse than is tolerated, over the whole interval. */
        WITHIN,
        /** Measured within the tolerance, though the noise could hide more. */
        PROBABLY_WITHIN,
        /** Measured beyond the tolerance, though the noise could explain it; or not measured at all. */
        UNCLEAR,
        WORSE
    }

    /**
     * A figure that both results have.
     *
     * @param difference the 95% interval for after less before; absent without repeats
     * @param allowance how much worse it may get
     */
    record Figure(
            Cell.Key where,
            Outcome outcome,
            String label,
            Unit unit,
            double before,
            double after,
            Estimate.@Nullable Interval difference,
            double allowance)
            implements Change {}

    /** Something that needs no statistics, such as a first lost message. */
    record Fact(Cell.Key where, Outcome outcome, String text) implements Change {}
}
