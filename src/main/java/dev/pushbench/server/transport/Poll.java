package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Route;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.wire.Batches;
import io.netty.buffer.ByteBuf;
import java.util.function.Function;
import org.springframework.http.MediaType;
import reactor.core.publisher.Mono;

/**
 * A short or long poll whose parameters have been checked.
 *
 * @param copiesWrites as {@link Link#copiesWrites}
 * @param reply answers with this body, and takes over its reference
 */
record Poll(
        Route route,
        String topicName,
        Start start,
        int limit,
        int timeoutSeconds,
        Link link,
        boolean copiesWrites,
        Function<ByteBuf, Mono<Void>> reply) {

    static Poll of(Route route, LinkedRequest call) {
        int timeoutSeconds = route == Route.LONG_POLL ? call.pollTimeoutSeconds() : 0;
        Link link = call.link();
        return new Poll(
                route,
                call.topicName(),
                call.start(),
                call.pollLimit(),
                timeoutSeconds,
                link,
                link.copiesWrites(),
                body -> {
                    call.answerUncached();
                    return call.reply(MediaType.APPLICATION_JSON_VALUE, body);
                });
    }

    Transport transport() {
        return route == Route.LONG_POLL ? Transport.LONG_POLL : Transport.POLL;
    }

    Batches.Shape shape() {
        return Batches.Shape.ofPoll(limit, copiesWrites);
    }
}
