package dev.pushbench.cli;

/** The exit codes. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int UNCLEAR = 3;
    static final int BUG = 70;

    private Exit() {}
}
