package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.topic.Start;
import io.netty.buffer.ByteBuf;
import java.util.List;
import reactor.core.publisher.Mono;

/** A request that came on a Netty channel and can be answered in one piece. */
interface LinkedRequest extends Request {
    Link link();

    /** Every value of a header. */
    List<String> headers(String name);

    /** Answers with 200, and takes over the body's reference. */
    Mono<Void> reply(String contentType, ByteBuf body);

    default Subscription subscription(Admission.Seat seat, Start start) {
        return new Subscription(seat.topic(), seat.pin(start), link(), seat.meters());
    }
}
