package dev.pushbench.server.servlet.socket;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.servlet.delivery.Senders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.springframework.web.socket.sockjs.transport.SockJsSession;
import org.springframework.web.socket.sockjs.transport.handler.DefaultSockJsService;
import org.springframework.web.socket.sockjs.transport.handler.WebSocketTransportHandler;
import org.springframework.web.socket.sockjs.transport.session.WebSocketServerSockJsSession;

/** Spring's SockJS service, within the service's limits. */
@Component
public final class SockJs {
    /** A message becomes a string, which is quoted, framed and encoded. */
    static final int COPIES = 4;

    /** What may wait for a client of an HTTP transport between two of its requests. Spring's default is 100. */
    private static final int WAITING_MESSAGES = 10_000;

    private static final Set<String> RECEIVING = Set.of("xhr", "xhr_streaming", "eventsource", "htmlfile");

    private static final Logger log = LoggerFactory.getLogger(SockJs.class);

    private final Map<String, HttpSockJsSession> sessions = new ConcurrentHashMap<>();
    private final Account account;
    private final DefaultSockJsService service;
    private final Senders senders;

    SockJs(
            Settings settings,
            Handshakes handshakes,
            Senders senders,
            MemoryBudget budget,
            @Qualifier("messageBrokerTaskScheduler") TaskScheduler scheduler) {
        this.senders = senders;
        this.account = budget.outbound();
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
        // The path of a session's request is /server/session/transport.
        String[] segments = path.split("/", -1);
        HttpSockJsSession receiver =
                segments.length == 4 && RECEIVING.contains(segments[3]) ? sessions.get(segments[2]) : null;
        Runnable serve = () -> service.handleRequest(request, response, path, new Listed(handler));
        try {
            if (receiver == null) {
                serve.run();
            } else {
                receiver.deliver(serve);
            }
        } catch (SockJsException failed) {
            log.debug("A SockJS request failed", failed);
            throw Refusal.badRequest("The SockJS session has ended, or the request does not fit it");
        }
    }

    /** A session over HTTP outlives its connections, so no link takes leave of it. */
    @EventListener(ContextClosedEvent.class)
    void farewell() {
        sessions.values()
                .forEach(session -> senders.execute(
                        () -> Sessions.close(session, CloseStatus.GOING_AWAY, Admission.SHUTTING_DOWN)));
    }

    private final class Listed extends WebSocketHandlerDecorator {
        Listed(WebSocketHandler handler) {
            super(handler);
        }

        @Override
        public void afterConnectionEstablished(WebSocketSession session) throws Exception {
            if (session instanceof SockJsSession && !(session instanceof WebSocketServerSockJsSession)) {
                HttpSockJsSession counted = new HttpSockJsSession(session, account);
                sessions.put(session.getId(), counted);
                super.afterConnectionEstablished(counted);
            } else {
                super.afterConnectionEstablished(session);
            }
        }

        @Override
        public void afterConnectionClosed(WebSocketSession session, CloseStatus status) throws Exception {
            Optional.ofNullable(sessions.remove(session.getId())).ifPresent(HttpSockJsSession::ended);
            super.afterConnectionClosed(session, status);
        }
    }
}
