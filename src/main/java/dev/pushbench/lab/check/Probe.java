package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.RecoveryListener;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** One client's attempt at something. A step that fails throws an error that starts with its name. */
abstract class Probe implements RecoveryListener, AutoCloseable {
    final EventLoop loop;
    final Duration patience;

    /** What may be wrong if nothing arrives. */
    volatile String hint;

    private final List<Connection> connections = new ArrayList<>();
    private final CompletableFuture<Void> fault = new CompletableFuture<>();

    Probe(EventLoop loop, Duration patience, String hint) {
        this.loop = loop;
        this.patience = patience;
        this.hint = hint;
    }

    final void open(String step, Connection connection) {
        connections.add(connection);
        CompletableFuture<Void> opened = CompletableFuture.supplyAsync(connection::open, loop)
                .thenCompose(opening -> opening)
                .exceptionally(failure -> {
                    fail(step, LabException.describe(failure));
                    return null;
                });
        if (!await(opened, patience.plusSeconds(1))) {
            throw new LabException(step + ": no answer within " + patience.toSeconds() + " s");
        }
    }

    /** Returns whether the goal was reached in time, and throws any fault that came first. */
    final boolean await(CompletableFuture<Void> goal, Duration atMost) {
        try {
            CompletableFuture.anyOf(fault, goal)
                    .completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            fault.getNow(null);
            return goal.isDone();
        } catch (CompletionException e) {
            throw new LabException(LabException.describe(e), e);
        }
    }

    final void fail(String step, String cause) {
        fault.completeExceptionally(new LabException(step + ": " + cause));
    }

    public final void gap(long missed) {
        fail("receive", "the gap pattern matched, though nothing can have been missed");
    }

    public final void broke(String cause) {
        fail("receive", cause);
    }

    @Override
    public final void noticed(String oddity) {
        hint = oddity;
    }

    // The inbox hears of every break, and the first ends the probe.

    @Override
    public final void cutOff(String cause) {}

    @Override
    public final void back(long nanosAway) {}

    @Override
    public final void retried(String cause) {}

    @Override
    public final void close() {
        loop.submit(() -> connections.forEach(Connection::close)).syncUninterruptibly();
    }
}
