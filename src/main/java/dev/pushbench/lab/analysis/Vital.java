package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Vitals;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One figure of a server's vitals. */
public enum Vital {
    PUBLISHER_BACKLOG("publisher_backlog", "messages waiting to be published", Unit.COUNT),
    SERVER_BACKLOG("server_backlog", "messages waiting in the server, per client", Unit.COUNT),
    LOOP_LAG("event_loop_lag_ms", "event-loop lag", Unit.MILLISECONDS),
    HEAP("heap_in_use_mb", "heap in use", Unit.MEGABYTES),
    LIVE_HEAP("heap_after_gc_mb", "heap after GC", Unit.MEGABYTES),
    DIRECT("direct_mb", "direct memory", Unit.MEGABYTES),
    THREADS("threads", "threads", Unit.COUNT),
    DESCRIPTORS("descriptors", "descriptors", Unit.COUNT);

    /** Those that show an overload. */
    public static final List<Vital> OF_OVERLOAD = List.of(PUBLISHER_BACKLOG, SERVER_BACKLOG, LOOP_LAG, HEAP, DIRECT);

    private final String key;
    private final String label;
    private final Unit unit;

    Vital(String key, String label, Unit unit) {
        this.key = key;
        this.label = label;
        this.unit = unit;
    }

    public String key() {
        return key;
    }

    public String label() {
        return label;
    }

    public Unit unit() {
        return unit;
    }

    public @Nullable Double of(Vitals vitals) {
        Double value = switch (this) {
            case PUBLISHER_BACKLOG -> vitals.publisherBacklog();
            case SERVER_BACKLOG -> vitals.serverBacklog();
            case LOOP_LAG -> vitals.eventLoopLagMs();
            case HEAP -> vitals.heapBytes();
            case LIVE_HEAP -> vitals.liveHeapBytes();
            case DIRECT -> vitals.directBytes();
            case THREADS -> vitals.threads();
            case DESCRIPTORS -> vitals.descriptors();
        };
        return value != null && unit == Unit.MEGABYTES ? Double.valueOf(value / 1e6) : value;
    }

    /** The run's readings that have this figure. */
    public List<Vitals> readings(RunResult run) {
        return requireNonNullElse(run.vitals(), List.<Vitals>of()).stream()
                .filter(vitals -> of(vitals) != null)
                .toList();
    }

    /** The highest reading in any of the runs. */
    public Optional<Double> peak(List<RunResult> runs) {
        return runs.stream()
                .flatMap(run -> readings(run).stream())
                .map(vitals -> requireNonNull(of(vitals)))
                .max(Double::compare);
    }
}
