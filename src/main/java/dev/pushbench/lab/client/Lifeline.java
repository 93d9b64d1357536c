package dev.pushbench.lab.client;

import dev.pushbench.lab.LabException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The one policy by which every transport reconnects. A client that never got in does not try again. */
final class Lifeline {
    private final Dialer dialer;
    private final Runnable attempt;
    private final Consumer<String> onBreak;
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private boolean up;
    private boolean ended;
    private int failures;
    private long brokeAt;

    /** Each attempt ends in a call of {@link #established}, of {@link #lost}, or of one and then the other. */
    Lifeline(Dialer dialer, Runnable attempt, Consumer<String> onBreak) {
        this.dialer = dialer;
        this.attempt = attempt;
        this.onBreak = onBreak;
    }

    CompletableFuture<Void> open() {
        attempt();
        return opened;
    }

    /** Also for each further poll, whose headers may hold whatever the server gave as its cursor. */
    void attempt() {
        if (!ended) {
            try {
                attempt.run();
            } catch (IllegalArgumentException unfitHeader) {
                lost("a header's value has a character that HTTP does not allow");
            }
        }
    }

    boolean isUp() {
        return up && !ended;
    }

    boolean hasEnded() {
        return ended;
    }

    void established() {
        if (up || ended) {
            return;
        }
        up = true;
        if (!opened.complete(null)) {
            dialer.setbacks().back(System.nanoTime() - brokeAt);
        }
    }

    void lost(String cause) {
        if (!opened.isDone()) {
            ended = true;
            opened.completeExceptionally(new LabException(cause));
        }
        if (ended) {
            return;
        }
        if (up) {
            up = false;
            failures = 0;
            brokeAt = System.nanoTime();
            dialer.setbacks().cutOff(cause);
            onBreak.accept(cause);
        }
        if (dialer.terms().reconnect()) {
            dialer.loop().schedule(this::attempt, dialer.terms().delayNanos(failures++), TimeUnit.NANOSECONDS);
        }
    }

    /** The client leaves. */
    void end() {
        ended = true;
    }
}
