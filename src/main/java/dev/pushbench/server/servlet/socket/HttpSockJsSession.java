package dev.pushbench.server.servlet.socket;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.Lease;
import java.io.IOException;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.WebSocketSessionDecorator;
import org.springframework.web.socket.sockjs.transport.session.AbstractSockJsSession;

/** Counts the messages that Spring keeps for a SockJS client between two of its HTTP requests. */
final class HttpSockJsSession extends WebSocketSessionDecorator {
    private final Account account;
    private final Lease kept;

    HttpSockJsSession(WebSocketSession session, Account account) {
        super(session);
        this.account = account;
        this.kept = account.lease();
    }

    @Override
    public void sendMessage(WebSocketMessage<?> message) throws IOException {
        if (getDelegate() instanceof AbstractSockJsSession session && !session.isActive() && !keep(message)) {
            Sessions.close(this, CloseStatus.SERVICE_OVERLOAD, account.refusal().getMessage());
            throw new IOException(Account.EXHAUSTED);
        }
        super.sendMessage(message);
    }

    /** The first messages were granted room to be written, and are kept in any case. */
    private boolean keep(WebSocketMessage<?> message) {
        long bytes = (long) SockJs.COPIES * message.getPayloadLength();
        synchronized (kept) {
            if (kept.bytes() > (long) SockJs.COPIES * Account.SMALL_BYTES
                    && !account.hasRoomFor(kept.bytes() + bytes)) {
                return false;
            }
            kept.resize(kept.bytes() + bytes);
            return true;
        }
    }

    /** Runs a request that takes all messages that are kept by now. */
    void deliver(Runnable request) {
        long taken = kept.bytes();
        request.run();
        synchronized (kept) {
            kept.resize(Math.max(0, kept.bytes() - taken));
        }
    }

    void ended() {
        kept.close();
    }
}
