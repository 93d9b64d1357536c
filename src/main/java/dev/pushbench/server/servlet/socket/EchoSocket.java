package dev.pushbench.server.servlet.socket;

import java.io.IOException;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;

/** Sends each message back, on the thread that read it. */
public final class EchoSocket extends AbstractWebSocketHandler {
    @Override
    public void handleMessage(WebSocketSession session, WebSocketMessage<?> message) {
        try {
            session.sendMessage(message);
        } catch (IOException | IllegalStateException gone) {
            Sessions.close(session, CloseStatus.NO_CLOSE_FRAME, null);
        }
    }
}
