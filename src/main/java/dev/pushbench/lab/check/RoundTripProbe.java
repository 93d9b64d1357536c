package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Connection;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.RecoveryListener;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.Payloads;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** One client's attempt to get one message through. A step that fails throws an error that starts with its name. */
final class RoundTripProbe implements Inbox, Receipts, RecoveryListener, Payloads.Finder, AutoCloseable {
    private static final int SIZE = 30;

    /** A subscription that nothing confirms needs a moment to take effect. */
    private static final Duration SETTLING = Duration.ofMillis(300);

    private static final Duration RESEND_AFTER = Duration.ofSeconds(2);

    private final EventLoop loop;
    private final Duration patience;
    private final Payloads payloads = new Payloads(ThreadLocalRandom.current().nextLong(), SIZE, 0, SIZE);
    private final List<Connection> connections = new ArrayList<>();
    private final CompletableFuture<Void> fault = new CompletableFuture<>();
    private final CompletableFuture<Void> accepted = new CompletableFuture<>();
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private int sent;
    private int lastArrival = -1;
    private int resent = -1;
    private volatile String hint = "do the publisher and the subscriber name the same topic?";

    RoundTripProbe(EventLoop loop, Duration patience) {
        this.loop = loop;
        this.patience = patience;
    }

    void open(String step, Connection connection) {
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

    void exchange(Sender sender) {
        pause();
        send(sender);
        if (!await(accepted, patience)) {
            throw new LabException("publish: no answer that counts as success within " + patience.toSeconds() + " s");
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (!await(arrived, RESEND_AFTER)) {
            if (System.nanoTime() - deadline > 0) {
                throw new LabException(
                        "receive: the message did not arrive within " + patience.toSeconds() + " s; " + hint);
            }
            send(sender);
        }
        // A poll that sends back the wrong cursor gets the message again.
        pause();
    }

    private void pause() {
        await(new CompletableFuture<>(), SETTLING);
    }

    private void send(Sender sender) {
        loop.execute(() -> {
            if (sender.isReady()) {
                sender.send(payloads.make(0, sent), sent++);
                sender.flush();
            }
        });
    }

    /** Returns whether the goal was reached in time, and throws any fault that came first. */
    private boolean await(CompletableFuture<Void> goal, Duration atMost) {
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

    private void fail(String step, String cause) {
        fault.completeExceptionally(new LabException(step + ": " + cause));
    }

    @Override
    public int receive(byte[] bytes, int from, int to) {
        return payloads.scan(bytes, from, to, this);
    }

    @Override
    public void found(int publisher, int sequence, boolean intact) {
        if (!intact) {
            fail("receive", "the message arrived changed");
        } else if (sequence <= lastArrival && sequence != resent) {
            fail("receive", "the message arrived twice; if this is a poll, check its cursor");
        }
        lastArrival = sequence;
        arrived.complete(null);
    }

    @Override
    public void gap(long missed) {
        fail("receive", "the gap pattern matched, though nothing can have been missed");
    }

    @Override
    public void broke(String cause) {
        fail("receive", cause);
    }

    @Override
    public void acknowledged(int ticket) {
        accepted.complete(null);
    }

    @Override
    public void carried(int ticket) {
        accepted.complete(null);
    }

    @Override
    public void refused(int ticket, String cause) {
        fail("publish", cause);
    }

    @Override
    public void unanswered(int ticket, String cause) {
        fail("publish", cause);
    }

    @Override
    public void resent(int ticket) {
        resent = ticket;
    }

    @Override
    public void noticed(String oddity) {
        hint = oddity;
    }

    // The inbox and the receipts hear of every break, and the first ends the probe.

    @Override
    public void cutOff(String cause) {}

    @Override
    public void back(long nanosAway) {}

    @Override
    public void retried(String cause) {}

    @Override
    public void senderBroke(String cause) {
        fail("publish", cause);
    }

    @Override
    public void senderReady() {
        // Nothing waits to be sent.
    }

    @Override
    public void close() {
        loop.submit(() -> connections.forEach(Connection::close)).syncUninterruptibly();
    }
}
