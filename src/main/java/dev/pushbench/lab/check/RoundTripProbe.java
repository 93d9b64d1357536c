package dev.pushbench.lab.check;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.Inbox;
import dev.pushbench.lab.client.Receipts;
import dev.pushbench.lab.client.Sender;
import dev.pushbench.lab.measure.Payloads;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One client's attempt to get one message through. */
final class RoundTripProbe extends Probe implements Inbox, Receipts, Payloads.Finder {
    private static final int SIZE = 30;

    /** A subscription that nothing confirms needs a moment to take effect. */
    private static final Duration SETTLING = Duration.ofMillis(300);

    private static final Duration RESEND_AFTER = Duration.ofSeconds(2);

    private final Payloads payloads = new Payloads(Payloads.newKey(), SIZE, 0, SIZE);
    private final CompletableFuture<Void> accepted = new CompletableFuture<>();
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private int sent;
    private int lastArrival = -1;
    private int resent = -1;

    RoundTripProbe(EventLoop loop, Duration patience) {
        super(loop, patience, "do the publisher and the subscriber name the same topic?");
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
    public void senderBroke(String cause) {
        fail("publish", cause);
    }

    @Override
    public void senderReady() {
        // Nothing waits to be sent.
    }
}
