package dev.pushbench.server.servlet.stomp;

import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.topic.Topic;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

    private record Followed(Topic.Listener listener, int subscriptions) {}

    private final Map<Topic, Followed> followed = new ConcurrentHashMap<>();
    private final MessageChannel broker;
    private final Meters meters;

    Relay(@Lazy @Qualifier("brokerChannel") MessageChannel broker, Meters meters) {
        this.broker = broker;
        this.meters = meters;
    }

    void follow(Topic topic) {
        followed.compute(topic, (key, known) -> {
            if (known != null) {
                return new Followed(known.listener, known.subscriptions + 1);
            }
            String destination = PREFIX + topic.name();
            Topic.Listener listener = message -> pass(destination, message.json(), message.arrivalNanos());
            topic.addListener(listener);
            return new Followed(listener, 1);
        });
    }

    void unfollow(Topic topic) {
        followed.computeIfPresent(topic, (key, known) -> {
            if (known.subscriptions > 1) {
                return new Followed(known.listener, known.subscriptions - 1);
            }
            topic.removeListener(known.listener);
            return null;
        });
    }

    private void pass(String destination, byte[] json, long arrivalNanos) {
        SimpMessageHeaderAccessor headers = SimpMessageHeaderAccessor.create(SimpMessageType.MESSAGE);
        headers.setDestination(destination);
        headers.setContentType(MediaType.APPLICATION_JSON);
        headers.setHeader(ARRIVAL, arrivalNanos);
        broker.send(MessageBuilder.createMessage(json, headers.getMessageHeaders()));
    }

    @Override
    public Message<?> beforeHandle(Message<?> message, MessageChannel outbound, MessageHandler sessions) {
        if (message.getHeaders().get(ARRIVAL) instanceof Long arrivalNanos) {
            meters.of(Transport.STOMP).countWrite(1);
            meters.sampleServiceTime(arrivalNanos);
        }
        return message;
    }
}
