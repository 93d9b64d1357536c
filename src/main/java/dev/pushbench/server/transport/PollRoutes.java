package dev.pushbench.server.transport;

import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.WireFormat;
import org.springframework.http.MediaType;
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

    Mono<Void> poll(LinkedRequest call) {
        return answer(call, Transport.POLL, 0);
    }

    Mono<Void> longPoll(LinkedRequest call) {
        return answer(call, Transport.LONG_POLL, call.pollTimeoutSeconds());
    }

    private Mono<Void> answer(LinkedRequest call, Transport transport, int timeoutSeconds) {
        String topicName = call.topicName();
        Start start = call.start();
        int limit = call.pollLimit();
        return catchUp.before(
                call,
                topicName,
                start,
                timeoutSeconds > 0,
                () -> read(call, transport, topicName, start, limit, timeoutSeconds));
    }

    private Mono<Void> read(
            LinkedRequest call, Transport transport, String topicName, Start start, int limit, int timeoutSeconds) {
        Topic topic = topics.acquire(topicName);
        try {
            Slice slice = WireFormat.POLL.read(topic.log(), start, limit);
            if (!slice.isEmpty() || timeoutSeconds == 0 || start instanceof Start.Head) {
                Batches.Shape shape = Batches.Shape.ofPoll(limit, call.link().copiesWrites());
                return reply(
                        call,
                        transport,
                        batches.reply(
                                topic.log(),
                                start,
                                slice,
                                shape,
                                call.link().channel().alloc()));
            }
            return Mono.<Batch>create(sink -> {
                        Admission.Seat seat = admission.admit(topicName, transport);
                        Subscription subscription = call.subscription(seat, new Start.After(slice.cursor()));
                        new ParkedPoll(seat, subscription, limit, batches, sink).await(engine, timeoutSeconds);
                    })
                    .flatMap(batch -> {
                        if (batch.messages() > 0) {
                            meters.sampleServiceTime(batch.arrivalNanos());
                        }
                        return reply(call, transport, batch);
                    });
        } finally {
            topic.release();
        }
    }

    private Mono<Void> reply(LinkedRequest call, Transport transport, Batch batch) {
        meters.of(transport).countWrite(batch.messages());
        meters.countGap(batch.gap());
        call.answerUncached();
        return call.reply(MediaType.APPLICATION_JSON_VALUE, batch.bytes());
    }
}
