package dev.pushbench.server.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicInteger;

/** The meters tagged with one transport. */
public record TransportMeters(AtomicInteger subscribers, Counter delivered, Counter writes, ByteCounters bytes) {
    static TransportMeters register(MeterRegistry registry, String transport) {
        AtomicInteger subscribers = new AtomicInteger();
        Gauge.builder("pushbench.subscribers", subscribers::get)
                .tag("transport", transport)
                .register(registry);
        return new TransportMeters(
                subscribers,
                registry.counter("pushbench.messages.delivered", "transport", transport),
                registry.counter("pushbench.writes", "transport", transport),
                ByteCounters.register(registry, transport));
    }

    /** Call before the write, so that a client that has a message also finds it counted. */
    public void countWrite(int messages) {
        if (messages > 0) {
            delivered.increment(messages);
            writes.increment();
        }
    }

    /** One that joins a write which is counted already. */
    public void countAnotherMessage() {
        delivered.increment();
    }
}
