package dev.pushbench.server.transport;

import dev.pushbench.server.request.MessageRules;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.server.WebSocketService;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.WebsocketServerSpec;

/** The handshake, after which a {@link WebSocketPeer} reads the connection in place of WebFlux. */
@Component
final class WebSocketUpgrade {
    private static final int LARGEST_CONTROL_FRAME = 125;

    private final WebSocketService handshakes;

    WebSocketUpgrade(MessageRules rules) {
        int maxFrame = Math.max(rules.maxBytes(), LARGEST_CONTROL_FRAME);
        handshakes = new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy(
                () -> WebsocketServerSpec.builder().maxFramePayloadLength(maxFrame)));
    }

    /** The {@code delivery} runs until the connection ends. If the handshake fails, the peer is ended too. */
    Mono<Void> open(Call call, WebSocketPeer peer, Function<WebSocketSession, Mono<Void>> delivery) {
        return handshakes
                .handleRequest(call.exchange(), session -> {
                    peer.open(delivery.apply(session));
                    return Mono.never(); // Holds nothing, so the request's objects can be collected.
                })
                .doFinally(signal -> {
                    if (!peer.isOpened()) {
                        peer.ended();
                    }
                });
    }
}
