package dev.pushbench.server.servlet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.servlet.delivery.Feeds;
import dev.pushbench.server.servlet.delivery.Outlet;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.WireFormat;
import java.io.IOException;
import java.time.Duration;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** {@code GET /topics/{topic}/sse}. */
@Component
final class EventStreams {
    private static final byte[] COMMENT = ":\n\n".getBytes(US_ASCII);

    private final Admission admission;
    private final Feeds feeds;

    EventStreams(Admission admission, Feeds feeds) {
        this.admission = admission;
        this.feeds = feeds;
    }

    void handle(ServletCall call) throws IOException {
        String topicName = call.topicName();
        Start start = call.eventStreamStart();
        call.answerAsEventStream();
        try {
            new EventStream(call, admission.admit(topicName, Transport.SSE), start).open();
        } catch (CapacityException full) {
            call.reply(
                    MediaType.TEXT_EVENT_STREAM_VALUE,
                    Problem.of(full, call.path()).busyEvent());
        }
    }

    private final class EventStream extends AsyncRequest implements Outlet {
        private final TransportMeters meters;
        private final Feeds.Feed feed;

        EventStream(ServletCall call, Admission.Seat seat, Start start) {
            super(call);
            meters = seat.meters();
            feed = feeds.of(seat, start, this);
        }

        void open() {
            hold(Duration.ZERO);
            feed.open();
        }

        @Override
        public void write(Slice slice, boolean opening) {
            meters.countWrite(slice.messages().size());
            write(call -> {
                WireFormat.streamEvents(call.response().getOutputStream(), slice, opening);
                call.response().flushBuffer();
            });
        }

        @Override
        public void broke() {
            link.end(Disconnect.ERROR);
        }

        @Override
        public void heartbeat() {
            write(call -> {
                call.response().getOutputStream().write(COMMENT);
                call.response().flushBuffer();
            });
        }

        @Override
        public void farewell() {
            finish(call -> call.response().getOutputStream().close());
        }

        @Override
        void leave() {
            feed.close();
        }
    }
}
