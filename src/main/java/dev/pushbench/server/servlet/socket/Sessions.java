package dev.pushbench.server.servlet.socket;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketSession;

public final class Sessions {
    private static final Logger log = LoggerFactory.getLogger(Sessions.class);

    private Sessions() {}

    /** A session that has closed already, or whose client has gone, needs nothing more. */
    public static void close(WebSocketSession session, CloseStatus status, @Nullable String reason) {
        try {
            session.close(reason == null ? status : status.withReason(reason));
        } catch (IOException | IllegalStateException gone) {
            log.debug("Failed to close {}", session, gone);
        }
    }
}
