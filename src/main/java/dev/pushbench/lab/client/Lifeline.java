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
    private boolean paused;
    private boolean ended;
    private int failures;
    private long brokeAt;
    private long askedDelayNanos = -1;

    /** Each attempt ends in a call of {@link #established}, of {@link #lost} or its like, or of both in turn. */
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
        if (!unpause() && !opened.complete(null)) {
            dialer.setbacks().back(System.nanoTime() - brokeAt);
        }
    }

    /** The server's own word on how long to wait before a new attempt. */
    void retryAfter(long nanos) {
        askedDelayNanos = nanos;
    }

    /** The server has ended the stream in good order. That is a break only if the next attempt fails. */
    void pause(String cause) {
        if (!isUp() || !dialer.terms().reconnect()) {
            lost(cause);
            return;
        }
        goDown();
        paused = true;
        dialer.setbacks().paused();
        attemptLater();
    }

    void lost(String cause) {
        if (report(cause) && dialer.terms().reconnect()) {
            attemptLater();
        }
    }

    void lostForGood(String cause) {
        if (report(cause)) {
            ended = true;
            dialer.setbacks().gaveUp(cause);
        }
    }

    /** Returns whether the client is still there. */
    private boolean report(String cause) {
        if (!opened.isDone()) {
            ended = true;
            opened.completeExceptionally(new LabException(cause));
        }
        if (ended) {
            return false;
        }
        if (up || paused) {
            if (up) {
                goDown();
            }
            dialer.setbacks().cutOff(cause);
            unpause();
            onBreak.accept(cause);
        } else {
            dialer.setbacks().refused(cause);
        }
        return true;
    }

    private void goDown() {
        up = false;
        failures = 0;
        brokeAt = System.nanoTime();
    }

    private boolean unpause() {
        boolean was = paused;
        paused = false;
        if (was) {
            dialer.setbacks().unpaused();
        }
        return was;
    }

    /** After a failed attempt the usual wait is the least, so that a server that asked for none is not hammered. */
    private void attemptLater() {
        long delay = askedDelayNanos >= 0 && failures == 0
                ? askedDelayNanos
                : Math.max(askedDelayNanos, dialer.terms().delayNanos(failures));
        failures++;
        dialer.loop().schedule(this::attempt, delay, TimeUnit.NANOSECONDS);
    }

    /** The client leaves. */
    void end() {
        ended = true;
        unpause();
    }
}
