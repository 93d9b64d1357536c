package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.engine.Engine;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.engine.cursor.CursorEngine;
import dev.pushbench.server.request.MessageRules;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.socket.server.WebSocketService;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;

/** The handshake, after which a {@link WebSocketPeer} reads the connection in place of WebFlux. */
@Component
final class WebSocketUpgrade {
    private static final int LARGEST_CONTROL_FRAME = 125;

    /** RFC 6455 appends it to the client's key. */
    private static final String ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    private final Settings.Compression compression;
    private final Engine engine;
    private final WebSocketService webFlux = new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy());
    private final WebSocketDecoderConfig plain;
    private final WebSocketDecoderConfig deflating;

    WebSocketUpgrade(Settings settings, MessageRules rules, Engine engine) {
        this.compression = settings.compression();
        this.engine = engine;
        this.plain = framesUpTo(rules.maxBytes());
        this.deflating = framesUpTo(MessageInflater.largestDeflated(rules.maxBytes()));
    }

    /** The peer judges the reserved bits itself. */
    private static WebSocketDecoderConfig framesUpTo(int maxPayload) {
        return WebSocketDecoderConfig.newBuilder()
                .maxFramePayloadLength(Math.max(maxPayload, LARGEST_CONTROL_FRAME))
                .allowExtensions(true)
                .build();
    }

    /** The subscription, if there is one, lasts until the connection ends. If the handshake fails, the peer is ended too. */
    Mono<Void> open(LinkedRequest call, WebSocketPeer peer, @Nullable Subscription subscription) {
        if (!call.link().channel().isActive()) {
            peer.ended();
            return Mono.empty();
        }
        DeflateParameters terms = DeflateParameters.negotiate(compression, call.headers(DeflateParameters.HEADER))
                .orElse(null);
        if (terms != null) {
            call.setResponseHeader(DeflateParameters.HEADER, terms.answer());
        }
        FrameDecoder decoder = new FrameDecoder(terms == null ? plain : deflating, peer);
        if (call instanceof PlainRequest request) {
            openDirectly(request, decoder, peer);
            peer.open(terms);
            if (subscription != null) {
                peer.deliver(() -> ((CursorEngine) engine).streamFrames(subscription));
            }
            call.link().channel().flush();
            return Mono.empty();
        }
        return webFlux.handleRequest(((Call) call).exchange(), session -> {
                    ChannelPipeline pipeline = call.link().channel().pipeline();
                    if (pipeline.channel().isActive()) {
                        pipeline.addBefore(NettyPipeline.ReactiveBridge, null, peer)
                                .replace(WebSocket13FrameDecoder.class, null, decoder);
                    }
                    peer.open(terms);
                    if (subscription != null) {
                        peer.deliver(() -> engine.streamFrames(subscription, session));
                    }
                    return Mono.never(); // Holds nothing, so the request's objects can be collected.
                })
                .doFinally(signal -> {
                    if (!peer.isOpened()) {
                        peer.ended();
                    }
                });
    }

    private static void openDirectly(PlainRequest call, FrameDecoder decoder, WebSocketPeer peer) {
        call.setResponseHeader("upgrade", "websocket");
        call.setResponseHeader("connection", "upgrade");
        call.setResponseHeader("sec-websocket-accept", accept(requireNonNull(call.header("Sec-WebSocket-Key"))));
        call.takeOver(HttpResponseStatus.SWITCHING_PROTOCOLS, new WebSocket13FrameEncoder(false), decoder, peer);
    }

    private static String accept(String key) {
        try {
            return Base64.getEncoder()
                    .encodeToString(
                            MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_SUFFIX).getBytes(US_ASCII)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-1", impossible);
        }
    }
}
