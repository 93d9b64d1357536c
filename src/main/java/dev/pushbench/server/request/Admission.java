package dev.pushbench.server.request;

import dev.pushbench.server.config.Settings;
import dev.pushbench.server.metrics.Meters;
import dev.pushbench.server.metrics.Transport;
import dev.pushbench.server.metrics.TransportMeters;
import dev.pushbench.server.topic.CapacityException;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topic;
import dev.pushbench.server.topic.Topics;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Hands out the limited seats that streams and parked polls need. */
@Component
public final class Admission {
    public static final String SHUTTING_DOWN = "The service is shutting down";

    private final AtomicInteger taken = new AtomicInteger();
    private final int maxSubscribers;
    private final Topics topics;
    private final Meters meters;
    private volatile boolean stopping;

    Admission(Settings settings, Topics topics, Meters meters) {
        this.maxSubscribers = settings.maxSubscribers();
        this.topics = topics;
        this.meters = meters;
    }

    /** Comes before any stream is ended. */
    @EventListener(ContextClosedEvent.class)
    void close() {
        stopping = true;
    }

    /** Throws a {@link CapacityException} if there is no room for the subscriber or its topic. */
    public Seat admit(String topicName, Transport transport) {
        if (stopping) {
            throw new CapacityException(SHUTTING_DOWN);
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

    /** Counts as a subscriber and keeps a topic alive until released. */
    public final class Seat {
        private final Topic topic;
        private final TransportMeters transport;
        private boolean released;

        private Seat(Topic topic, TransportMeters transport) {
            this.topic = topic;
            this.transport = transport;
            transport.subscribers().incrementAndGet();
        }

        public Topic topic() {
            return topic;
        }

        /** Fixes the head now, so that a client misses nothing that it publishes on seeing the response's headers. */
        public Start pin(Start start) {
            return start instanceof Start.Head ? new Start.After(topic.log().headCursor()) : start;
        }

        public TransportMeters meters() {
            return transport;
        }

        public synchronized void release() {
            if (!released) {
                released = true;
                topic.release();
                taken.decrementAndGet();
                transport.subscribers().decrementAndGet();
            }
        }
    }
}
