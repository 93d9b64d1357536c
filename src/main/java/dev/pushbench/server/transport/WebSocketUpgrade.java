package dev.pushbench.server.transport;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.request.MessageRules;
import java.util.Optional;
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

    private final Settings.Compression compression;
    private final WebSocketService plain;
    private final WebSocketService deflating;

    WebSocketUpgrade(Settings settings, MessageRules rules) {
        compression = settings.compression();
        plain = handshakes(rules.maxBytes());
        deflating = handshakes(MessageInflater.largestDeflated(rules.maxBytes()));
    }

    private static WebSocketService handshakes(int maxPayload) {
        int maxFrame = Math.max(maxPayload, LARGEST_CONTROL_FRAME);
        return new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy(
                () -> WebsocketServerSpec.builder().maxFramePayloadLength(maxFrame)));
    }

    /** The {@code delivery} runs until the connection ends. If the handshake fails, the peer is ended too. */
    Mono<Void> open(Call call, WebSocketPeer peer, Function<WebSocketSession, Mono<Void>> delivery) {
        Optional<DeflateTerms> deflate =
                DeflateTerms.negotiate(compression, call.request().getHeaders().getOrEmpty(DeflateTerms.HEADER));
        deflate.ifPresent(terms -> call.response().getHeaders().set(DeflateTerms.HEADER, terms.answer()));
        return (deflate.isPresent() ? deflating : plain)
                .handleRequest(call.exchange(), session -> {
                    deflate.ifPresent(peer::compress);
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
