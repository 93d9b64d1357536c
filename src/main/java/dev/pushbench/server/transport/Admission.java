package dev.pushbench.server.transport;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.connection.Connections;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.engine.Subscription;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/** Hands out the limited seats that streams and parked polls need. */
@Component
final class Admission {
    private final AtomicInteger taken = new AtomicInteger();
    private final int maxSubscribers;
    private final Topics topics;
    private final Meters meters;
    private final Connections connections;

    Admission(Settings settings, Topics topics, Meters meters, Connections connections) {
        this.maxSubscribers = settings.maxSubscribers();
        this.topics = topics;
        this.meters = meters;
        this.connections = connections;
    }

    /** Throws a {@link CapacityException} if there is no room for the subscriber or its topic. */
    Seat admit(String topicName, Transport transport) {
        if (connections.isStopping()) {
            throw new CapacityException("The service is shutting down");
        }
        if (taken.getAndUpdate(n -> Math.min(n, maxSubscribers - 1) + 1) == maxSubscribers) {
            throw new CapacityException(
                    "There are already " + maxSubscribers + " subscribers; raise pushbench.max-subscribers");
        }
        try {
            return new Seat(topics.acquire(topicName), meters.of(transport));
        } catch (CapacityException e) {
            taken.decrementAndGet();
            throw e;
        }
    }

    /** Counts as a subscriber and keeps a topic alive until released. Confined to its client's event loop. */
    final class Seat {
        private final Topic topic;
        private final TransportMeters transport;
        private boolean released;

        private Seat(Topic topic, TransportMeters transport) {
            this.topic = topic;
            this.transport = transport;
            transport.subscribers().incrementAndGet();
        }

        Topic topic() {
            return topic;
        }

        /** Fixes the head now, so that a client misses nothing that it publishes on seeing the response's headers. */
        Subscription subscription(Start start, Link link) {
            return new Subscription(
                    topic,
                    start instanceof Start.Head ? new Start.After(topic.log().headCursor()) : start,
                    link,
                    transport);
        }

        void release() {
            if (!released) {
                released = true;
                topic.release();
                taken.decrementAndGet();
                transport.subscribers().decrementAndGet();
            }
        }
    }
}
