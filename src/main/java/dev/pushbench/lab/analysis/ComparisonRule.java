package dev.pushbench.lab.analysis;

/**
 * How a comparison judges one figure.
 *
 * @param name as in {@code --tolerance NAME=20%}
 * @param tolerance the default
 */
record ComparisonRule(String name, Unit unit, boolean higherIsBetter, String tolerance) {
    /** A search finds it, and no single run has it. */
    static final ComparisonRule CAPACITY = new ComparisonRule("capacity", Unit.CLIENTS, true, "15%");
}
