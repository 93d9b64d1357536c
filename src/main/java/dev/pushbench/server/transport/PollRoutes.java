package dev.pushbench.server.transport;

import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.WireFormat;
import io.netty.buffer.ByteBufAllocator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** {@code GET /topics/{topic}/poll} and {@code /long-poll}. Only a poll that has to wait involves the engine. */
@Component
final class PollRoutes {
    private final Topics topics;
    private final CatchUp catchUp;
    private final Admission admission;
    private final Engine engine;
    private final Batches batches;
    private final Meters meters;

    PollRoutes(Topics topics, CatchUp catchUp, Admission admission, Engine engine, Batches batches, Meters meters) {
        this.batches = batches;
        this.topics = topics;
        this.catchUp = catchUp;
        this.admission = admission;
        this.engine = engine;
        this.meters = meters;
    }

    Mono<Void> answer(Poll poll) {
        return catchUp.before(poll.link(), poll.topicName(), poll.start(), poll.timeoutSeconds() > 0, () -> read(poll));
    }

    private Mono<Void> read(Poll poll) {
        Topic topic = topics.acquire(poll.topicName());
        try {
            Slice slice = WireFormat.POLL.read(topic.log(), poll.start(), poll.limit());
            if (slice.isEmpty() && poll.timeoutSeconds() > 0 && !(poll.start() instanceof Start.Head)) {
                return park(poll, new Start.After(slice.cursor()));
            }
            ByteBufAllocator allocator = poll.link().channel().alloc();
            return reply(poll, batches.reply(topic.log(), poll.start(), slice, poll.shape(), allocator));
        } finally {
            topic.release();
        }
    }

    private Mono<Void> park(Poll poll, Start start) {
        return Mono.<Batch>create(sink -> {
                    Admission.Seat seat = admission.admit(poll.topicName(), poll.transport());
                    Subscription subscription = new Subscription(seat.topic(), start, poll.link(), seat.meters());
                    new ParkedPoll(seat, subscription, poll.limit(), batches, sink)
                            .await(engine, poll.timeoutSeconds());
                })
                .flatMap(batch -> {
                    if (batch.messages() > 0) {
                        meters.sampleServiceTime(batch.arrivalNanos());
                    }
                    return reply(poll, batch);
                });
    }

    private Mono<Void> reply(Poll poll, Batch batch) {
        meters.of(poll.transport()).countWrite(batch.messages());
        meters.countGap(batch.gap());
        return poll.reply().apply(batch.bytes());
    }
}
