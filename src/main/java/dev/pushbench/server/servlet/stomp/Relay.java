package dev.pushbench.server.servlet.stomp;

import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.request.Admission;
import dev.pushbench.server.topic.Topic;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Lazy;
import org.springframework.http.MediaType;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.simp.SimpMessageType;
import org.springframework.messaging.support.ExecutorChannelInterceptor;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;

/** Hands the messages of topics that have STOMP subscribers to the broker, and counts them as they leave it. */
@Component
final class Relay implements ExecutorChannelInterceptor {
    static final String PREFIX = "/topic/";

    /** Not a native header, so it stays off the wire. */
    private static final String ARRIVAL = "pushbenchArrivalNanos";

    private static final String QUEUED = "pushbenchQueued";

    private static final Logger log = LoggerFactory.getLogger(Relay.class);

    /** The backlogs are those of the topic's subscriptions, by their seats. */
    private record Followed(Topic.Listener listener, Map<Admission.Seat, Backlogs.Backlog> backlogs) {}

    private final Map<Topic, Followed> followed = new ConcurrentHashMap<>();
    private final MessageChannel broker;
    private final Backlogs backlogs;
    private final Meters meters;

    Relay(@Lazy @Qualifier("brokerChannel") MessageChannel broker, Backlogs backlogs, Meters meters) {
        this.broker = broker;
        this.backlogs = backlogs;
        this.meters = meters;
    }

    void follow(Admission.Seat seat, Backlogs.Backlog backlog) {
        followed.compute(seat.topic(), (topic, known) -> {
            Followed current = known == null ? listenTo(topic) : known;
            current.backlogs.put(seat, backlog);
            return current;
        });
    }

    private Followed listenTo(Topic topic) {
        String destination = PREFIX + topic.name();
        Map<Admission.Seat, Backlogs.Backlog> subscriptions = new ConcurrentHashMap<>();
        Topic.Listener listener =
                message -> pass(destination, message.json(), message.arrivalNanos(), subscriptions.values());
        topic.addListener(listener);
        return new Followed(listener, subscriptions);
    }

    void unfollow(Admission.Seat seat) {
        followed.computeIfPresent(seat.topic(), (topic, known) -> {
            known.backlogs.remove(seat);
            if (!known.backlogs.isEmpty()) {
                return known;
            }
            topic.removeListener(known.listener);
            return null;
        });
    }

    private void pass(String destination, byte[] json, long arrivalNanos, Collection<Backlogs.Backlog> subscriptions) {
        SimpMessageHeaderAccessor headers = SimpMessageHeaderAccessor.create(SimpMessageType.MESSAGE);
        headers.setDestination(destination);
        headers.setContentType(MediaType.APPLICATION_JSON);
        headers.setHeader(ARRIVAL, arrivalNanos);
        headers.setHeader(QUEUED, backlogs.enqueue(json.length, subscriptions));
        broker.send(MessageBuilder.createMessage(json, headers.getMessageHeaders()));
    }

    @Override
    public @Nullable Message<?> beforeHandle(Message<?> message, MessageChannel outbound, MessageHandler sessions) {
        Backlogs.Backlog backlog = backlogOf(message);
        if (message.getHeaders().get(QUEUED) instanceof Backlogs.Queued queued
                && (backlog == null || !backlog.awaitRoom(queued))) {
            return null; // Its session is closing, and gets nothing more.
        }
        if (message.getHeaders().get(ARRIVAL) instanceof Long arrivalNanos) {
            meters.of(Transport.STOMP).countWrite(1);
            meters.sampleServiceTime(arrivalNanos);
        }
        return message;
    }

    @Override
    public void afterMessageHandled(
            Message<?> message, MessageChannel outbound, MessageHandler sessions, @Nullable Exception failure) {
        Backlogs.Backlog backlog = backlogOf(message);
        if (backlog != null && message.getHeaders().get(QUEUED) instanceof Backlogs.Queued queued) {
            backlog.sent(queued);
            if (failure != null) {
                log.error("Closing a STOMP session that could not be written to", failure);
                backlog.drop(() -> "A message could not be sent");
            }
        }
    }

    private Backlogs.@Nullable Backlog backlogOf(Message<?> message) {
        return backlogs.of(SimpMessageHeaderAccessor.getSessionId(message.getHeaders()));
    }
}
