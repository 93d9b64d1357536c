package dev.pushbench.server.servlet.socket;

import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.servlet.connector.LinkedProtocol;
import java.util.HashMap;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.handler.ExceptionWebSocketHandlerDecorator;
import org.springframework.web.socket.server.HandshakeHandler;
import org.springframework.web.socket.server.support.DefaultHandshakeHandler;

/** Spring's handshake, with a {@link SocketGuard} before each handler. */
@Component
public final class Handshakes {
    /** JSON escaping can make a byte six. */
    private static final int MOST_GROWTH = 6;

    private static final int STOMP_HEADER_BYTES = 8 * 1024;

    private final HandshakeHandler spring = new DefaultHandshakeHandler();
    private final MessageRules rules;

    Handshakes(MessageRules rules) {
        this.rules = rules;
    }

    /** The largest STOMP frame: a message and its headers. */
    public int stompFrameBytes() {
        return rules.maxBytes() + STOMP_HEADER_BYTES;
    }

    /** The most that a SockJS client may send at once. */
    public int sockJsFrameBytes() {
        return MOST_GROWTH * stompFrameBytes();
    }

    public HandshakeHandler upTo(int maxBytes) {
        return (request, response, handler, attributes) -> spring.doHandshake(
                request, response, new SocketGuard(handler, LinkedProtocol.currentLink(), rules, maxBytes), attributes);
    }

    /** For a socket whose frames are bare messages. */
    public void upgrade(ServerHttpRequest request, ServerHttpResponse response, WebSocketHandler handler) {
        WebSocketHandler closingOnErrors = new ExceptionWebSocketHandlerDecorator(handler);
        if (!upTo(rules.maxBytes()).doHandshake(request, response, closingOnErrors, new HashMap<>())) {
            throw Refusal.badRequest("The WebSocket handshake is not valid");
        }
        response.close();
    }
}
