package dev.pushbench.lab.run;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.shard.VirtualUser;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One client of a run, with a step for each thing it does. Any thread may call the steps. */
public final class Member {
    private final VirtualUser user;
    private final Objective flawless;

    Member(VirtualUser user, Objective flawless) {
        this.user = user;
        this.flawless = flawless;
    }

    /** Opens the client's connections, and fails if any does not open. */
    public CompletableFuture<Void> connect() {
        return user.connect();
    }

    /** Publishes on schedule from the start of the load, or from its own arrival if it came under load. */
    public CompletableFuture<Void> publish() {
        return user.publish();
    }

    /** Stays connected for as long as its scenario says and then leaves, or else stays until the audit. */
    public CompletableFuture<Void> stay() {
        return user.stay();
    }

    /** Fails unless this client got every message, once, in order and intact. Only after {@link #stay}. */
    public CompletableFuture<Void> checkCompleteness() {
        List<String> faults = user.delivery().map(flawless::faults).orElse(List.of("it was not audited"));
        return faults.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.failedFuture(new LabException(String.join(", ", faults)));
    }

    public CompletableFuture<Void> leave() {
        return user.leave();
    }
}
