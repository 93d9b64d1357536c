package dev.pushbench.server.servlet.socket;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.servlet.delivery.Senders;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import org.springframework.web.socket.sockjs.SockJsException;
import org.springframework.web.socket.sockjs.transport.handler.DefaultSockJsService;
import org.springframework.web.socket.sockjs.transport.handler.WebSocketTransportHandler;
import org.springframework.web.socket.sockjs.transport.session.WebSocketServerSockJsSession;

/** Spring's SockJS service, within the service's limits. */
@Component
public final class SockJs {
    /** What may wait for a client of an HTTP transport between two of its requests. Spring's default is 100. */
    private static final int WAITING_MESSAGES = 10_000;

    private static final Logger log = LoggerFactory.getLogger(SockJs.class);

    private final Set<WebSocketSession> sessions = ConcurrentHashMap.newKeySet();
    private final DefaultSockJsService service;
    private final Senders senders;

    SockJs(
            Settings settings,
            Handshakes handshakes,
            Senders senders,
            @Qualifier("messageBrokerTaskScheduler") TaskScheduler scheduler) {
        this.senders = senders;
        service = new DefaultSockJsService(
                scheduler, new WebSocketTransportHandler(handshakes.upTo(handshakes.sockJsFrameBytes())));
        service.setHeartbeatTime(settings.heartbeat().toMillis());
        service.setHttpMessageCacheSize(WAITING_MESSAGES);
        service.setSessionCookieNeeded(false);
        // AccessPolicy has judged the origin already.
        service.setAllowedOriginPatterns(List.of("*"));
        service.setSuppressCors(true);
    }

    /** {@code path} is what follows the endpoint's own. The handler is used only if this request opens a session. */
    public void serve(ServerHttpRequest request, ServerHttpResponse response, String path, WebSocketHandler handler) {
        if (path.startsWith("/iframe")) {
            throw new Refusal(HttpStatus.NOT_FOUND, "SockJS's iframe is off, as it loads a script from another host");
        }
        try {
            service.handleRequest(request, response, path, new Listed(handler));
        } catch (SockJsException failed) {
            log.debug("A SockJS request failed", failed);
            throw Refusal.badRequest("The SockJS session has ended, or the request does not fit it");
        }
    }

    /** A session over HTTP outlives its connections, so no link takes leave of it. */
    @EventListener(ContextClosedEvent.class)
    void farewell() {
        sessions.forEach(session ->
                senders.execute(() -> Sessions.close(session, CloseStatus.GOING_AWAY, Admission.SHUTTING_DOWN)));
    }

    private final class Listed extends WebSocketHandlerDecorator {
        Listed(WebSocketHandler handler) {
            super(handler);
        }

        @Override
        public void afterConnectionEstablished(WebSocketSession session) throws Exception {
            if (!(session instanceof WebSocketServerSockJsSession)) {
                sessions.add(session);
            }
            super.afterConnectionEstablished(session);
        }

        @Override
        public void afterConnectionClosed(WebSocketSession session, CloseStatus status) throws Exception {
            sessions.remove(session);
            super.afterConnectionClosed(session, status);
        }
    }
}
