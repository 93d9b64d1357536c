package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Start;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpVersion;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.http.server.HttpServerResponse;

/** {@code GET /topics/{topic}/sse}. */
@Component
final class SseRoute {
    private final CatchUp catchUp;
    private final Admission admission;
    private final Engine engine;

    SseRoute(CatchUp catchUp, Admission admission, Engine engine) {
        this.catchUp = catchUp;
        this.admission = admission;
        this.engine = engine;
    }

    Mono<Void> handle(Call call) {
        String topicName = call.topicName();
        Start start = call.eventStreamStart();
        HttpHeaders headers = call.response().getHeaders();
        headers.setContentType(MediaType.TEXT_EVENT_STREAM);
        headers.set(HttpHeaders.CACHE_CONTROL, "no-store");
        headers.set("X-Accel-Buffering", "no");
        HttpServerResponse http = ServerHttpResponseDecorator.getNativeResponse(call.response());
        if (http.version().equals(HttpVersion.HTTP_1_0)) {
            // Reactor Netty would send chunks, which HTTP/1.0 does not have. nginx proxies with it by default.
            http.chunkedTransfer(false);
        }
        Mono<Void> stream = Mono.create(response -> {
            Admission.Seat seat = admission.admit(topicName, Transport.SSE);
            new EventStream(call.link(), seat, response)
                    .open(engine.streamEvents(seat.subscription(start, call.link()), call.response()));
        });
        return catchUp.before(call, topicName, start, true, () -> stream)
                .onErrorResume(CapacityException.class, full -> busy(call, full));
    }

    /** Any status but 200 would stop a browser's EventSource for good. */
    private static Mono<Void> busy(Call call, CapacityException full) {
        String event = "retry:" + ProblemWriter.RETRY_AFTER.toMillis() + "\nevent:busy\ndata:"
                + ProblemWriter.json(HttpStatus.SERVICE_UNAVAILABLE, full.getMessage()) + "\n\n";
        return call.reply(MediaType.TEXT_EVENT_STREAM_VALUE, Unpooled.wrappedBuffer(event.getBytes(UTF_8)));
    }

    private static final class EventStream implements Occupant {
        private final Link link;
        private final Admission.Seat seat;
        private final MonoSink<Void> response;
        private final Disposable.Swap delivery = Disposables.swap();

        EventStream(Link link, Admission.Seat seat, MonoSink<Void> response) {
            this.link = link;
            this.seat = seat;
            this.response = response;
        }

        void open(Mono<Void> events) {
            link.occupy(this);
            response.onCancel(this::ended);
            delivery.update(events.subscribe(null, link::fail));
        }

        @Override
        public void heartbeat() {
            link.channel().writeAndFlush(ByteBufUtil.writeAscii(link.channel().alloc(), ":\n\n"));
        }

        @Override
        public void farewell() {
            ended();
            response.success();
        }

        @Override
        public void ended() {
            delivery.dispose();
            seat.release();
        }
    }
}
