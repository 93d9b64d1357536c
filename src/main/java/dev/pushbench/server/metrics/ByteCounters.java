package dev.pushbench.server.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** Socket bytes of one kind of traffic, with headers and framing. */
public record ByteCounters(Counter sent, Counter received) {
    static ByteCounters register(MeterRegistry registry, String transport) {
        return new ByteCounters(
                registry.counter("pushbench.bytes.sent", "transport", transport),
                registry.counter("pushbench.bytes.received", "transport", transport));
    }
}
