package dev.pushbench.server.servlet.stomp;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Publisher;
import dev.pushbench.server.request.Refusal;
import dev.pushbench.server.request.Request;
import dev.pushbench.server.topic.CapacityException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.simp.SimpMessageType;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;

/**
 * Holds clients' frames to the service's rules before the broker sees them. A SEND goes to the topic's log, and reaches
 * the broker from there. A refusal becomes an ERROR frame, which ends the session.
 */
@Component
final class StompFrames implements ChannelInterceptor {
    private final Admission admission;
    private final Publisher publisher;
    private final MessageRules rules;
    private final Relay relay;
    private final Backlogs backlogs;

    StompFrames(Admission admission, Publisher publisher, MessageRules rules, Relay relay, Backlogs backlogs) {
        this.backlogs = backlogs;
        this.admission = admission;
        this.publisher = publisher;
        this.rules = rules;
        this.relay = relay;
    }

    @Override
    public @Nullable Message<?> preSend(Message<?> frame, MessageChannel inbound) {
        Map<String, Object> attributes =
                requireNonNull(SimpMessageHeaderAccessor.getSessionAttributes(frame.getHeaders()));
        PartialFrames.decoded(attributes, ((byte[]) frame.getPayload()).length);
        Session session = (Session) attributes.computeIfAbsent(Session.class.getName(), key -> new Session());
        try {
            return session.take(frame);
        } catch (Refusal | CapacityException refused) {
            session.end();
            StompSessions.refuse(attributes, refused.getMessage());
            return null;
        }
    }

    private static String topicName(Message<?> frame) {
        String destination = SimpMessageHeaderAccessor.getDestination(frame.getHeaders());
        if (destination == null || !destination.startsWith(Relay.PREFIX)) {
            throw Refusal.badRequest(
                    "A destination is " + Relay.PREFIX + " and a topic's name, not '" + destination + "'");
        }
        return Request.topicName(destination.substring(Relay.PREFIX.length()));
    }

    /** A client that sends needs no heart-beats, so the broker must still learn that it was heard. */
    private static Message<?> signOfLife(Message<?> frame) {
        SimpMessageHeaderAccessor headers = SimpMessageHeaderAccessor.create(SimpMessageType.HEARTBEAT);
        headers.setSessionId(SimpMessageHeaderAccessor.getSessionId(frame.getHeaders()));
        return MessageBuilder.createMessage(new byte[0], headers.getMessageHeaders());
    }

    /** One client's subscriptions, each of which has a seat. */
    private final class Session {
        private final Map<String, Admission.Seat> seats = new HashMap<>(2);
        private Backlogs.@Nullable Backlog backlog;
        private boolean connected;
        private boolean ended;

        /** Returns what the broker is to have in the frame's place. */
        synchronized @Nullable Message<?> take(Message<?> frame) {
            SimpMessageType type = requireNonNull(SimpMessageHeaderAccessor.getMessageType(frame.getHeaders()));
            String id = SimpMessageHeaderAccessor.getSubscriptionId(frame.getHeaders());
            if (ended) {
                return type == SimpMessageType.DISCONNECT ? frame : null;
            }
            switch (type) {
                case CONNECT -> connected = true;
                case SUBSCRIBE -> subscribe(id, connectedTopic(frame), frame.getHeaders());
                case UNSUBSCRIBE -> Optional.ofNullable(seats.remove(id)).ifPresent(this::leave);
                case DISCONNECT -> end();
                case MESSAGE -> publish(connectedTopic(frame), (byte[]) frame.getPayload());
                case HEARTBEAT -> {}
                default -> throw Refusal.badRequest("The simple broker has no acknowledgements and no transactions");
            }
            return type == SimpMessageType.MESSAGE ? signOfLife(frame) : frame;
        }

        private String connectedTopic(Message<?> frame) {
            if (!connected) {
                throw Refusal.badRequest("The first frame must be CONNECT");
            }
            return topicName(frame);
        }

        private void publish(String topicName, byte[] body) {
            rules.requireFits(body.length);
            publisher.publishNow(topicName, body, null);
        }

        private void subscribe(@Nullable String id, String topicName, Map<String, Object> headers) {
            if (id == null || seats.containsKey(id)) {
                throw Refusal.badRequest("A subscription needs an id of its own");
            }
            Admission.Seat seat = admission.admit(topicName, Transport.STOMP);
            seats.put(id, seat);
            backlog = backlogs.open(
                    requireNonNull(SimpMessageHeaderAccessor.getSessionId(headers)),
                    requireNonNull(SimpMessageHeaderAccessor.getSessionAttributes(headers)));
            relay.follow(seat, backlog);
        }

        private void leave(Admission.Seat seat) {
            relay.unfollow(seat);
            seat.release();
        }

        synchronized void end() {
            ended = true;
            seats.values().forEach(this::leave);
            seats.clear();
            if (backlog != null) {
                backlog.close();
            }
        }
    }
}
