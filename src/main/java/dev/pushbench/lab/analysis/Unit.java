package dev.pushbench.lab.analysis;

/** What a figure counts. */
public enum Unit {
    MILLISECONDS("ms"),
    MICROSECONDS("µs"),
    CORES("cores"),
    /** Millions of bytes. */
    MEGABYTES("MB"),
    MEGABITS_PER_SECOND("Mbit/s"),
    BYTES("B"),
    PER_SECOND("/s"),
    PERCENT("%"),
    CLIENTS("clients"),
    COUNT("");

    private final String symbol;

    Unit(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }
}
