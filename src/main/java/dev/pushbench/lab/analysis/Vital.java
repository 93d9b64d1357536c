package dev.pushbench.lab.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.Vitals;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One figure of a server's vitals. */
@SuppressWarnings("ImmutableEnumChecker") // A reader holds no state.
public enum Vital {
    PUBLISHER_BACKLOG(
            "publisher_backlog", "messages waiting to be published", Unit.COUNT, Vitals::publisherBacklog, true, null),
    SERVER_BACKLOG(
            "server_backlog",
            "messages waiting in the server, per client",
            Unit.COUNT,
            Vitals::serverBacklog,
            true,
            null),
    LOOP_LAG("event_loop_lag_ms", "event-loop lag", Unit.MILLISECONDS, Vitals::eventLoopLagMs, true, null),
    HEAP("heap_in_use_mb", "heap in use", Unit.MEGABYTES, Vitals::heapBytes, true, null),
    LIVE_HEAP("heap_after_gc_mb", "heap after GC", Unit.MEGABYTES, Vitals::liveHeapBytes, false, 1.0),
    DIRECT("direct_mb", "direct memory", Unit.MEGABYTES, Vitals::directBytes, true, 1.0),
    THREADS("threads", "threads", Unit.COUNT, Vitals::threads, false, 2.0),
    DESCRIPTORS("descriptors", "descriptors", Unit.COUNT, Vitals::descriptors, false, 5.0);

    /** Those that show an overload. */
    public static final List<Vital> OF_OVERLOAD =
            Stream.of(values()).filter(vital -> vital.showsOverload).toList();

    /** For a resource that can leak, a step too small to mean anything. */
    final @Nullable Double noise;

    private final String key;
    private final String label;
    private final Unit unit;
    private final Function<Vitals, @Nullable Double> reader;
    private final boolean showsOverload;

    Vital(
            String key,
            String label,
            Unit unit,
            Function<Vitals, @Nullable Double> reader,
            boolean showsOverload,
            @Nullable Double noise) {
        this.key = key;
        this.label = label;
        this.unit = unit;
        this.reader = reader;
        this.showsOverload = showsOverload;
        this.noise = noise;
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
        Double value = reader.apply(vitals);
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
