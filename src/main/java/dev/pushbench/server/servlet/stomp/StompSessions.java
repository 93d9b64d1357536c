package dev.pushbench.server.servlet.stomp;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.servlet.socket.Sessions;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.simp.stomp.StompCommand;
import org.springframework.messaging.simp.stomp.StompEncoder;
import org.springframework.messaging.simp.stomp.StompHeaderAccessor;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import org.springframework.web.socket.handler.WebSocketSessionDecorator;

/**
 * Gives each STOMP session a way to be refused. Spring's own queues its ERROR frame behind a write in progress and
 * closes at once, so that the client often never learns the cause.
 */
public final class StompSessions extends WebSocketHandlerDecorator {
    private static final String ATTRIBUTE = StompSessions.class.getName();

    public StompSessions(WebSocketHandler handler) {
        super(handler);
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession session) throws Exception {
        Refusable refusable = new Refusable(session);
        session.getAttributes().put(ATTRIBUTE, refusable);
        super.afterConnectionEstablished(refusable);
    }

    static void refuse(Map<String, Object> sessionAttributes, @Nullable String cause) {
        WebSocketSession session = (WebSocketSession) requireNonNull(sessionAttributes.get(ATTRIBUTE));
        StompHeaderAccessor error = StompHeaderAccessor.create(StompCommand.ERROR);
        error.setMessage(cause);
        try {
            session.sendMessage(new TextMessage(new StompEncoder().encode(error.getMessageHeaders(), new byte[0])));
        } catch (IOException | RuntimeException gone) {
            // Nobody is left to tell.
        }
        Sessions.close(session, CloseStatus.PROTOCOL_ERROR, null);
    }

    static void close(Map<String, Object> sessionAttributes, CloseStatus status, @Nullable String cause) {
        Sessions.close((WebSocketSession) requireNonNull(sessionAttributes.get(ATTRIBUTE)), status, cause);
    }

    private static final class Refusable extends WebSocketSessionDecorator {
        Refusable(WebSocketSession session) {
            super(session);
        }

        @Override
        public synchronized void sendMessage(WebSocketMessage<?> message) throws IOException {
            super.sendMessage(message);
        }
    }
}
