package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.engine.CatchUp;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Problem;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Start;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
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

    Mono<Void> handle(LinkedRequest call) {
        String topicName = call.topicName();
        Start start = call.eventStreamStart();
        call.answerAsEventStream();
        return call instanceof PlainRequest plain
                ? catchUp.before(call.link(), topicName, start, true, () -> openDirectly(plain, topicName, start))
                : openOnWebFlux((Call) call, topicName, start);
    }

    private Mono<Void> openDirectly(PlainRequest call, String topicName, Start start) {
        Link link = call.link();
        if (link.channel().isActive()) {
            Admission.Seat seat = admission.admit(topicName, Transport.SSE);
            ChunkedStream stream = new ChunkedStream(link, seat);
            call.setResponseHeader("transfer-encoding", "chunked");
            call.takeOver(HttpResponseStatus.OK, stream);
            stream.open(((CursorEngine) engine)
                    .streamChunks(
                            call.subscription(seat, start),
                            link.channel().pipeline().lastContext()));
        }
        return Mono.empty();
    }

    private Mono<Void> openOnWebFlux(Call call, String topicName, Start start) {
        HttpServerResponse http = ServerHttpResponseDecorator.getNativeResponse(call.response());
        if (http.version().equals(HttpVersion.HTTP_1_0)) {
            // Reactor Netty would send chunks, which HTTP/1.0 does not have. nginx proxies with it by default.
            http.chunkedTransfer(false);
        }
        Mono<Void> stream = Mono.create(response -> {
            Admission.Seat seat = admission.admit(topicName, Transport.SSE);
            new EventStream(call.link(), seat, response)
                    .open(engine.streamEvents(call.subscription(seat, start), call.response()));
        });
        return catchUp.before(call.link(), topicName, start, true, () -> stream)
                .onErrorResume(CapacityException.class, full -> busy(call, full));
    }

    private static Mono<Void> busy(Call call, CapacityException full) {
        return call.reply(
                MediaType.TEXT_EVENT_STREAM_VALUE,
                Unpooled.wrappedBuffer(Problem.of(full, call.path()).busyEvent()));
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
