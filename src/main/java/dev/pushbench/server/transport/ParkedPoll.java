package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.MonoSink;

/** A long poll that waits for a message, its timeout, a shutdown or its client's leaving, whichever comes first. */
final class ParkedPoll implements Occupant {
    private final Admission.Seat seat;
    private final Subscription subscription;
    private final int limit;
    private final Batches batches;
    private final MonoSink<Batch> reply;
    private final Disposable.Swap waiting = Disposables.swap();
    private @Nullable ScheduledFuture<?> timeout;

    ParkedPoll(Admission.Seat seat, Subscription subscription, int limit, Batches batches, MonoSink<Batch> reply) {
        this.batches = batches;
        this.seat = seat;
        this.subscription = subscription;
        this.limit = limit;
        this.reply = reply;
    }

    void await(Engine engine, int timeoutSeconds) {
        Link link = subscription.link();
        timeout = link.channel().eventLoop().schedule(this::answerNow, timeoutSeconds, TimeUnit.SECONDS);
        waiting.update(engine.awaitReply(subscription, limit).subscribe(this::answer, this::fail));
        link.occupy(this);
        reply.onCancel(this::ended);
    }

    private void answerNow() {
        Link link = subscription.link();
        try {
            answer(batches.reply(
                    subscription.topic().log(),
                    subscription.start(),
                    Batches.Shape.ofPoll(limit, link.copiesWrites()),
                    link.channel().alloc()));
        } catch (CapacityException full) {
            fail(full);
        }
    }

    private void fail(Throwable cause) {
        if (cause instanceof CapacityException) {
            subscription.link().vacate();
            ended();
            reply.error(cause);
        } else {
            subscription.link().fail(cause);
        }
    }

    private void answer(Batch batch) {
        subscription.link().vacate();
        ended();
        reply.success(batch);
    }

    @Override
    public void heartbeat() {
        // A reply that has not begun has no room for one.
    }

    @Override
    public void farewell() {
        answerNow();
    }

    @Override
    public void ended() {
        if (timeout != null) {
            timeout.cancel(false);
        }
        waiting.dispose();
        seat.release();
    }
}
