package dev.pushbench.server.transport;

import dev.pushbench.server.request.Admission;
import io.netty.buffer.ByteBuf;
import dev.pushbench.server.connection.Link;
import reactor.core.publisher.Mono;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.engine.Subscription;

/** A request that came on a Netty channel and can be answered in one piece. */
interface LinkedRequest extends Request {
    Link link();

    /** Answers with 200, and takes over the body's reference. */
    Mono<Void> reply(String contentType, ByteBuf body);

    default Subscription subscription(Admission.Seat seat, Start start) {
        return new Subscription(seat.topic(), seat.pin(start), link(), seat.meters());
    }
}
