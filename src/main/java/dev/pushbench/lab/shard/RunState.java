package dev.pushbench.lab.shard;

import java.util.concurrent.CompletableFuture;

/** How far a shard's run has come. Any thread may read it. */
final class RunState {
    /** Gives the load's start on the {@link System#nanoTime} clock; fails if the run ends before that. */
    final CompletableFuture<Long> loadStart = new CompletableFuture<>();

    /** Completes when the ledgers are settled, or when the run is given up. */
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    volatile boolean drained;
    volatile boolean sealed;
    volatile boolean settled;
}
