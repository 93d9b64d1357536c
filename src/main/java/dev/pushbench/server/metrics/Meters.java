package dev.pushbench.server.metrics;

import static java.util.Objects.requireNonNull;

import dev.pushbench.server.budget.Account;
import dev.pushbench.server.budget.MemoryBudget;
import dev.pushbench.server.topic.Gap;
import dev.pushbench.server.topic.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The protocol's meters. Each exists from the start, and counters are never buffered or sampled. */
@Component
public final class Meters {
    private static final int WRITES_PER_SAMPLE = 64;
    private static final FastThreadLocal<int[]> WRITES_ON_THREAD = new FastThreadLocal<>() {
        @Override
        protected int[] initialValue() {
            return new int[1];
        }
    };

    private final Map<Transport, TransportMeters> transports = new EnumMap<>(Transport.class);
    private final Map<Disconnect, Counter> disconnects = new EnumMap<>(Disconnect.class);
    private final AtomicInteger connections = new AtomicInteger();
    private final ByteCounters publishBytes;
    private final Counter expiredGaps;
    private final Counter resetGaps;
    private final Timer serviceTime;
    private final Timer loopLag;

    Meters(MeterRegistry registry, Topics topics, MemoryBudget budget) {
        for (Transport transport : Transport.values()) {
            transports.put(transport, TransportMeters.register(registry, tag(transport)));
        }
        for (Disconnect reason : Disconnect.values()) {
            disconnects.put(reason, registry.counter("pushbench.disconnects", "reason", tag(reason)));
        }
        publishBytes = ByteCounters.register(registry, "publish");
        FunctionCounter.builder("pushbench.messages.published", topics, Topics::published)
                .register(registry);
        expiredGaps = registry.counter("pushbench.gaps", "reason", "expired");
        resetGaps = registry.counter("pushbench.gaps", "reason", "reset");
        serviceTime = registry.timer("pushbench.service.time");
        loopLag = registry.timer("pushbench.eventloop.lag");
        Gauge.builder("pushbench.connections", connections::get).register(registry);
        Gauge.builder("pushbench.retained.bytes", topics::retainedBytes).register(registry);
        Gauge.builder("pushbench.direct.bytes", GcEndpoint::directBytes).register(registry);
        Gauge.builder("pushbench.process.resident.bytes", ResidentMemory::bytes).register(registry);
        register(registry, "inbound", budget.inbound());
        register(registry, "outbound", budget.outbound());
    }

    private static void register(MeterRegistry registry, String direction, Account account) {
        Gauge.builder("pushbench.budget.used.bytes", account::usedBytes)
                .tag("direction", direction)
                .register(registry);
        Gauge.builder("pushbench.budget.limit.bytes", account::limitBytes)
                .tag("direction", direction)
                .register(registry);
        FunctionCounter.builder("pushbench.budget.refusals", account, Account::refusals)
                .tag("direction", direction)
                .register(registry);
    }

    public TransportMeters of(Transport transport) {
        return requireNonNull(transports.get(transport));
    }

    /** HTTP publishes, which belong to no one transport. */
    public ByteCounters publishBytes() {
        return publishBytes;
    }

    public AtomicInteger connections() {
        return connections;
    }

    public void countGap(@Nullable Gap gap) {
        if (gap != null) {
            (gap instanceof Gap.Expired ? expiredGaps : resetGaps).increment();
        }
    }

    public void countDisconnect(Disconnect reason) {
        requireNonNull(disconnects.get(reason)).increment();
    }

    /** Call for each write of a live message. Replayed history would only measure how late its client came. */
    public void sampleServiceTime(long arrivalNanos) {
        if (WRITES_ON_THREAD.get()[0]++ % WRITES_PER_SAMPLE == 0) {
            serviceTime.record(System.nanoTime() - arrivalNanos, TimeUnit.NANOSECONDS);
        }
    }

    public void recordLoopLag(long nanos) {
        loopLag.record(nanos, TimeUnit.NANOSECONDS);
    }

    private static String tag(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
