package dev.pushbench.server.engine;

import dev.pushbench.server.wire.Batch;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Mono;

/**
 * How messages reach subscribers. Publishing, limits, access, heartbeats and closing are no engine's business.
 *
 * <p>Each result is subscribed to and cancelled on the event loop of the subscription's link. A stream sends {@code
 * ready}, then messages and gap notices until it is cancelled.
 */
public interface Engine {
    Mono<Void> streamFrames(Subscription subscription, WebSocketSession session);

    /** The response has its headers set, but not yet sent. */
    Mono<Void> streamEvents(Subscription subscription, ServerHttpResponse response);

    /** Emits the body of a poll's reply, on the link's event loop, once something follows the subscription's start, which is a cursor in the log's epoch. */
    Mono<Batch> awaitReply(Subscription subscription, int limit);
}
