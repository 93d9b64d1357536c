package dev.pushbench.server.servlet.stomp;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.config.Settings;
import dev.pushbench.server.servlet.delivery.Senders;
import dev.pushbench.server.servlet.socket.Sessions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;

/** Counts the unfinished STOMP frame that Spring keeps for a session between its WebSocket messages. */
@API(status = INTERNAL)
@Component
public final class PartialFrames {
    private static final String ATTRIBUTE = PartialFrames.class.getName();

    /** More than a usual frame's command and headers, which are not kept either. */
    private static final int HEAD_BYTES = 512;

    private final Account account;
    private final Executor afterStallTimeout;

    PartialFrames(Settings settings, MemoryBudget budget, Senders senders) {
        this.account = budget.inbound();
        this.afterStallTimeout = CompletableFuture.delayedExecutor(
                settings.stallTimeout().toNanos(), TimeUnit.NANOSECONDS, senders::execute);
    }

    /** Spring has decoded a frame with a body of this size. */
    static void decoded(Map<String, Object> sessionAttributes, int bodyBytes) {
        if (sessionAttributes.get(ATTRIBUTE) instanceof Kept kept) {
            kept.decoded(bodyBytes);
        }
    }

    public WebSocketHandler decorate(WebSocketHandler stomp) {
        return new WebSocketHandlerDecorator(stomp) {
            @Override
            public void handleMessage(WebSocketSession session, WebSocketMessage<?> message) throws Exception {
                Kept kept = (Kept) session.getAttributes().computeIfAbsent(ATTRIBUTE, key -> new Kept(session));
                int bytes = message.getPayloadLength();
                kept.arrived(bytes);
                super.handleMessage(session, message);
                if (!kept.settle(bytes)) {
                    Sessions.close(
                            session,
                            CloseStatus.SERVICE_OVERLOAD,
                            account.refusal().getMessage());
                }
            }

            @Override
            public void afterConnectionClosed(WebSocketSession session, CloseStatus status) throws Exception {
                if (session.getAttributes().get(ATTRIBUTE) instanceof Kept kept) {
                    kept.lease.close();
                }
                super.afterConnectionClosed(session, status);
            }
        };
    }

    /** Spring does not show its buffer, so this is what came in less the bodies that came out. */
    private final class Kept {
        private final WebSocketSession session;
        private final Lease lease = account.lease();
        private long bytes;
        private long received;
        private boolean frameEnded;
        private boolean watched;

        Kept(WebSocketSession session) {
            this.session = session;
        }

        synchronized void arrived(int messageBytes) {
            bytes += messageBytes;
            received += messageBytes;
            frameEnded = false;
        }

        synchronized void decoded(int bodyBytes) {
            bytes -= bodyBytes + HEAD_BYTES;
            frameEnded = true;
        }

        synchronized boolean settle(int messageBytes) {
            if (frameEnded) {
                bytes = bytes <= Account.SMALL_BYTES ? 0 : Math.min(bytes, messageBytes);
            }
            if (bytes > 0 && !watched) {
                watch();
            }
            if (!session.isOpen()) {
                lease.close();
            }
            return lease.tryResize(bytes);
        }

        private synchronized void watch() {
            watched = true;
            long before = received;
            afterStallTimeout.execute(() -> {
                if (hasStalledSince(before)) {
                    Sessions.close(
                            session,
                            CloseStatus.SESSION_NOT_RELIABLE,
                            "A frame stayed unfinished for pushbench.stall-timeout");
                }
            });
        }

        private synchronized boolean hasStalledSince(long before) {
            watched = false;
            if (lease.bytes() > 0 && received != before) {
                watch();
            }
            return lease.bytes() > 0 && received == before;
        }
    }
}
