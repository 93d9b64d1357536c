package dev.pushbench.server.servlet.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Publisher;
import dev.pushbench.server.request.Wish;
import dev.pushbench.server.servlet.delivery.Feeds;
import dev.pushbench.server.servlet.delivery.Outlet;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Message;
import dev.pushbench.server.topic.Slice;
import dev.pushbench.server.wire.Notice;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;
import org.springframework.web.socket.handler.WebSocketSessionDecorator;
import org.springframework.web.socket.sockjs.SockJsException;
import org.springframework.web.socket.sockjs.transport.SockJsSession;

/** Makes the handler of a topic's WebSocket or SockJS session, which publishes what it gets and sends the topic. */
@Component
public final class TopicSockets {
    private static final int FRAGMENT_BYTES = 8 * 1024;

    private final Feeds feeds;
    private final Publisher publisher;
    private final MessageRules rules;

    TopicSockets(Feeds feeds, Publisher publisher, MessageRules rules) {
        this.feeds = feeds;
        this.publisher = publisher;
        this.rules = rules;
    }

    /** The seat is asked for when the session opens, and released when it closes. */
    public WebSocketHandler handler(Wish wish, Supplier<Admission.Seat> seats) {
        return new TopicSocket(wish, seats);
    }

    private final class TopicSocket extends AbstractWebSocketHandler {
        private final Wish wish;
        private final Supplier<Admission.Seat> seats;
        private volatile Admission.@Nullable Seat seat;
        private volatile Feeds.@Nullable Feed feed;
        private volatile boolean closed;

        TopicSocket(Wish wish, Supplier<Admission.Seat> seats) {
            this.wish = wish;
            this.seats = seats;
        }

        @Override
        public void afterConnectionEstablished(WebSocketSession session) {
            try {
                Admission.Seat taken = seats.get();
                seat = taken;
                if (wish.receives()) {
                    Feeds.Feed opening = feeds.of(taken, wish.start(), new Frames(session, taken.meters()));
                    feed = opening;
                    opening.open();
                }
            } catch (CapacityException full) {
                refuse(session, CloseStatus.SERVICE_OVERLOAD, full.getMessage());
            }
            if (closed) {
                leave();
            }
        }

        @Override
        protected void handleTextMessage(WebSocketSession session, TextMessage message) {
            Admission.Seat taken = seat;
            if (closed || taken == null) {
                return;
            }
            byte[] utf8 = message.asBytes();
            if (utf8.length > rules.maxBytes()) {
                refuse(session, CloseStatus.TOO_BIG_TO_PROCESS, rules.tooLarge());
                return;
            }
            try {
                String id = publisher.publishNow(taken.topic().name(), utf8, null);
                if (wish.wantsAcks()) {
                    // While this blocks, nothing more is read from the client.
                    send(session, new TextMessage(Publisher.ack(id)));
                }
            } catch (CapacityException full) {
                refuse(session, CloseStatus.SERVICE_OVERLOAD, full.getMessage());
            } catch (IOException | IllegalStateException | SockJsException gone) {
                refuse(session, CloseStatus.SESSION_NOT_RELIABLE, null);
            }
        }

        @Override
        protected void handleBinaryMessage(WebSocketSession session, BinaryMessage message) {
            refuse(session, CloseStatus.NOT_ACCEPTABLE, MessageRules.NOT_TEXT);
        }

        /** A session takes one message at a time. */
        private synchronized void send(WebSocketSession session, TextMessage message) throws IOException {
            session.sendMessage(message);
        }

        /** Spring makes a string of each text, so a large one goes in fragments, which end where a character does. */
        private synchronized void sendInFragments(WebSocketSession session, byte[] utf8) throws IOException {
            for (int from = 0, to; from < utf8.length; from = to) {
                to = Math.min(utf8.length, from + FRAGMENT_BYTES);
                while (to < utf8.length && (utf8[to] & 0xc0) == 0x80) {
                    to--;
                }
                session.sendMessage(new TextMessage(new String(utf8, from, to - from, UTF_8), to == utf8.length));
            }
        }

        private void refuse(WebSocketSession session, CloseStatus status, @Nullable String reason) {
            leave();
            Sessions.close(session, status, reason);
        }

        @Override
        public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
            leave();
        }

        private void leave() {
            closed = true;
            Optional.ofNullable(feed).ifPresent(Feeds.Feed::close);
            Optional.ofNullable(seat).ifPresent(Admission.Seat::release);
        }

        /** spring-websocket has no batches, so each message is a write of its own. */
        private final class Frames implements Outlet {
            private final WebSocketSession session;
            private final TransportMeters meters;

            /** It has no fragments. */
            private final boolean sockJs;

            Frames(WebSocketSession session, TransportMeters meters) {
                this.session = session;
                this.meters = meters;
                this.sockJs = WebSocketSessionDecorator.unwrap(session) instanceof SockJsSession;
            }

            @Override
            public void write(Slice slice, boolean opening) throws IOException {
                if (opening) {
                    send(session, new TextMessage(Notice.ready(slice.from()).json()));
                }
                if (slice.gap() != null) {
                    send(session, new TextMessage(Notice.of(slice.gap()).json()));
                }
                for (Message message : slice.messages()) {
                    meters.countWrite(1);
                    if (sockJs || message.json().length <= FRAGMENT_BYTES) {
                        send(session, new TextMessage(message.json()));
                    } else {
                        sendInFragments(session, message.json());
                    }
                }
            }

            @Override
            public int copies() {
                return sockJs ? SockJs.COPIES : 0;
            }

            @Override
            public void broke() {
                refuse(session, CloseStatus.SESSION_NOT_RELIABLE, null);
            }
        }
    }
}
