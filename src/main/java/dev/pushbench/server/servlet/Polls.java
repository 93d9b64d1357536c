package dev.pushbench.server.servlet;

import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.servlet.delivery.Audiences;
import dev.pushbench.server.servlet.delivery.Senders;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import dev.pushbench.server.wire.Batch;
import dev.pushbench.server.wire.Batches;
import dev.pushbench.server.wire.WireFormat;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** {@code GET /topics/{topic}/poll} and {@code /long-poll}. A poll that has to wait holds no thread. */
@Component
final class Polls {
    private final Topics topics;
    private final Admission admission;
    private final Audiences audiences;
    private final Senders senders;
    private final Batches batches;
    private final Meters meters;

    Polls(Topics topics, Admission admission, Audiences audiences, Senders senders, Batches batches, Meters meters) {
        this.batches = batches;
        this.topics = topics;
        this.admission = admission;
        this.audiences = audiences;
        this.senders = senders;
        this.meters = meters;
    }

    void answer(ServletCall call, Transport transport, int timeoutSeconds) throws IOException {
        String topicName = call.topicName();
        Start start = call.start();
        int limit = call.pollLimit();
        Topic topic = topics.acquire(topicName);
        try {
            Slice slice = WireFormat.POLL.read(topic.log(), start, limit);
            if (slice.isEmpty() && timeoutSeconds > 0 && !(start instanceof Start.Head)) {
                new Parked(call, admission.admit(topicName, transport), slice, limit).await(timeoutSeconds);
            } else {
                reply(
                        call,
                        meters.of(transport),
                        batches.reply(
                                topic.log(),
                                start,
                                slice,
                                Batches.Shape.ofPoll(limit, false),
                                ByteBufAllocator.DEFAULT));
            }
        } finally {
            topic.release();
        }
    }

    private void reply(ServletCall call, TransportMeters transport, Batch batch) throws IOException {
        try {
            transport.countWrite(batch.messages());
            meters.countGap(batch.gap());
            call.answerUncached();
            call.reply(MediaType.APPLICATION_JSON_VALUE, batch.bytes());
        } finally {
            batch.bytes().release();
        }
    }

    private final class Parked extends AsyncRequest implements Topic.Listener {
        private final AtomicBoolean woken = new AtomicBoolean();
        private final Admission.Seat seat;
        private final Slice nothing;
        private final int limit;

        Parked(ServletCall call, Admission.Seat seat, Slice nothing, int limit) {
            super(call);
            this.seat = seat;
            this.nothing = nothing;
            this.limit = limit;
        }

        /** The lock keeps an answer from being written before the request is held. */
        synchronized void await(int timeoutSeconds) {
            audiences.join(seat.topic(), this);
            hold(Duration.ofSeconds(timeoutSeconds));
            if (nothing.position() < seat.topic().log().head()) {
                wake();
            }
        }

        @Override
        public void appended(Message message) {
            wake();
        }

        private void wake() {
            if (woken.compareAndSet(false, true)) {
                senders.execute(this::farewell);
            }
        }

        /** Answers with whatever there is by now. */
        @Override
        public synchronized void farewell() {
            finish(call -> {
                try {
                    Batch batch = batches.reply(
                            seat.topic().log(),
                            new Start.After(nothing.cursor()),
                            Batches.Shape.ofPoll(limit, false),
                            ByteBufAllocator.DEFAULT);
                    if (batch.messages() > 0) {
                        meters.sampleServiceTime(batch.arrivalNanos());
                    }
                    reply(call, seat.meters(), batch);
                } catch (CapacityException full) {
                    call.reply(Problem.of(full, call.path()));
                }
            });
        }

        @Override
        public void heartbeat() {
            // A reply that has not begun has no room for one.
        }

        @Override
        void leave() {
            audiences.leave(seat.topic(), this);
            seat.release();
        }
    }
}
