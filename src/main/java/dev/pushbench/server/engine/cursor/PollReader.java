package dev.pushbench.server.engine.cursor;

import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import reactor.core.publisher.MonoSink;

/** A parked long poll: a reader that is served once. */
final class PollReader extends Reader {
    private final Batches.Shape shape;
    private final MonoSink<Batch> reply;

    PollReader(Sweeper sweeper, Subscription subscription, int limit, MonoSink<Batch> reply) {
        super(sweeper, subscription);
        this.shape = Batches.Shape.ofPoll(limit, link.copiesWrites());
        this.reply = reply;
        this.position = log.positionOf(((Start.After) subscription.start()).cursor());
    }

    @Override
    int serve(BatchCache batches) {
        BatchCache.Entry entry = batches.get(log, position, shape, link.channel());
        if (entry == null) {
            leave();
            reply.error(link.budget().outbound().refusal());
            return 0;
        }
        Batch batch = entry.batch();
        leave();
        reply.success(batch.share());
        return batch.bytes().readableBytes();
    }
}
