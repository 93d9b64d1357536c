package dev.pushbench.server.servlet.socket;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.servlet.connector.ServletLink;
import dev.pushbench.server.topic.CapacityException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.PingMessage;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.adapter.standard.StandardWebSocketSession;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import org.springframework.web.socket.handler.WebSocketSessionDecorator;

/**
 * Stands before the handler of every WebSocket, for pings, the size limit and the reason of its end. It joins the parts
 * of a message itself, because for whole ones Tomcat would give each connection buffers of the largest size.
 */
final class SocketGuard extends WebSocketHandlerDecorator implements Occupant {
    private static final String TOMCAT = "org.apache.tomcat.websocket.";

    private final ServletLink link;
    private final MessageRules rules;
    private final int maxBytes;
    private volatile @Nullable Upload parts;
    private volatile @Nullable WebSocketSession session;
    private volatile boolean ended;

    SocketGuard(WebSocketHandler handler, ServletLink link, MessageRules rules, int maxBytes) {
        super(handler);
        this.link = link;
        this.rules = rules;
        this.maxBytes = maxBytes;
    }

    @Override
    public boolean supportsPartialMessages() {
        return true;
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession opened) throws Exception {
        Map<String, Object> tomcat = ((StandardWebSocketSession) WebSocketSessionDecorator.unwrap(opened))
                .getNativeSession()
                .getUserProperties();
        // Tomcat would give a whole message 20 s, however steadily its client reads. The link finds real stalls.
        tomcat.put(TOMCAT + "BLOCKING_SEND_TIMEOUT", Duration.ofDays(1).toMillis());
        tomcat.put(TOMCAT + "ABNORMAL_SESSION_CLOSE_SEND_TIMEOUT", Link.LINGER.toMillis());
        session = opened;
        link.upgraded();
        super.afterConnectionEstablished(opened);
        link.occupy(this);
    }

    @Override
    public void handleMessage(WebSocketSession from, WebSocketMessage<?> message) throws Exception {
        // Frames that came in the same read as a refused one must not be published after it.
        if (ended || !(message instanceof TextMessage || message instanceof BinaryMessage)) {
            return;
        }
        byte[] bytes = message instanceof TextMessage text ? text.asBytes() : bytesOf((BinaryMessage) message);
        Upload begun = parts;
        if ((long) bytes.length + (begun == null ? 0 : begun.length()) > maxBytes) {
            refuse(from, CloseStatus.TOO_BIG_TO_PROCESS, rules.tooLarge());
        } else if (begun == null && message.isLast()) {
            super.handleMessage(from, message);
        } else {
            join(from, message, bytes, begun == null ? new Upload(link.budget().inbound(), maxBytes) : begun);
        }
    }

    private void join(WebSocketSession from, WebSocketMessage<?> part, byte[] bytes, Upload joined) throws Exception {
        if (parts == null || bytes.length > 0 || part.isLast()) {
            link.received(!part.isLast());
        }
        parts = joined;
        try {
            joined.append(ByteBuffer.wrap(bytes));
        } catch (CapacityException full) {
            refuse(from, CloseStatus.SERVICE_OVERLOAD, full.getMessage());
        }
        if (ended) {
            joined.close();
        } else if (part.isLast()) {
            parts = null;
            try (joined) {
                byte[] whole = joined.take();
                super.handleMessage(
                        from, part instanceof TextMessage ? new TextMessage(whole) : new BinaryMessage(whole));
            }
        }
    }

    private void refuse(WebSocketSession from, CloseStatus status, @Nullable String reason) {
        stopReading();
        Sessions.close(from, status, reason);
    }

    private void stopReading() {
        ended = true;
        Upload begun = parts;
        parts = null;
        if (begun != null) {
            begun.close();
        }
    }

    private static byte[] bytesOf(BinaryMessage message) {
        byte[] bytes = new byte[message.getPayloadLength()];
        message.getPayload().duplicate().get(bytes);
        return bytes;
    }

    @Override
    public void afterConnectionClosed(WebSocketSession closed, CloseStatus status) throws Exception {
        stopReading();
        link.end(reasonOf(status));
        super.afterConnectionClosed(closed, status);
    }

    private static Disconnect reasonOf(CloseStatus status) {
        return switch (status.getCode()) {
            case 1002, 1003, 1007 -> Disconnect.BAD_INPUT;
            case 1009 -> Disconnect.TOO_LARGE;
            case 1011, 1013 -> Disconnect.ERROR;
            case 4500 -> Disconnect.STALLED;
            default -> Disconnect.CLIENT;
        };
    }

    @Override
    public void heartbeat() {
        try {
            requireNonNull(session).sendMessage(new PingMessage());
        } catch (IOException | IllegalStateException closed) {
            link.end(Disconnect.CLIENT);
        }
    }

    @Override
    public void farewell() {
        Sessions.close(requireNonNull(session), CloseStatus.GOING_AWAY, Admission.SHUTTING_DOWN);
    }

    @Override
    public void ended() {
        stopReading();
        Sessions.close(requireNonNull(session), CloseStatus.NO_CLOSE_FRAME, null);
    }
}
