package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.WireFormat;
import reactor.core.publisher.MonoSink;

/** A parked long poll: a reader that is served once. */
final class PollReader extends Reader {
    private final int limit;
    private final MonoSink<Batch> reply;

    PollReader(Sweeper sweeper, Subscription subscription, int limit, MonoSink<Batch> reply) {
        super(sweeper, subscription);
        this.limit = limit;
        this.reply = reply;
        this.position = log.positionOf(((Start.After) subscription.start()).cursor());
    }

    @Override
    int serve(BatchCache batches) {
        Batch batch = batches.get(log, position, WireFormat.POLL, limit, link.channel())
                .batch();
        leave();
        reply.success(batch.share());
        return batch.bytes().readableBytes();
    }
}
