package dev.pushbench.lab.analysis;

import static dev.pushbench.lab.analysis.View.CHARTS;
import static dev.pushbench.lab.analysis.View.CONSOLE_COST;
import static dev.pushbench.lab.analysis.View.CONSOLE_DELIVERY;
import static dev.pushbench.lab.analysis.View.CONTRAST;
import static dev.pushbench.lab.analysis.View.HANDSHAKES;
import static dev.pushbench.lab.analysis.View.MAIN_TABLE;
import static dev.pushbench.lab.analysis.View.RANKING;
import static dev.pushbench.lab.analysis.View.RECOMMENDATION;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Handshakes;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Streams;
import dev.pushbench.lab.result.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A figure that a run may have, and the way its repeats combine. Each is declared once, below: the tables and exports
 * list it in this order, and its declaration says where else it is shown and whether {@code compare} looks at it.
 */
public final class Metric {
    private static final List<Metric> LISTED = new ArrayList<>();

    /** The figures that tables and exports list, in order. */
    public static final List<Metric> ALL = Collections.unmodifiableList(LISTED);

    public static final Metric P50 = latency("p50")
            .listed(CONSOLE_DELIVERY)
            .at(MAIN_TABLE, 1)
            .at(RANKING, 1)
            .tolerating("p50", "10%+1ms");
    public static final Metric P99 = latency("p99")
            .listed(CONSOLE_DELIVERY, CONTRAST)
            .at(MAIN_TABLE, 3)
            .at(RANKING, 3)
            .tolerating("p99", "25%+5ms");
    public static final Metric MEAN = latency(Objective.MEAN).listed();
    public static final Metric MAX = latency("max").listed(MAIN_TABLE, CONSOLE_DELIVERY);
    public static final Metric ANSWER = timing("answer_p99_ms", "answer p99", "p99", RunResult::answerMs)
            .listed()
            .at(CHARTS, 6);
    public static final Metric CONNECT = timing("connect_p99_ms", "connect p99", "p99", RunResult::connectMs)
            .listed()
            .alsoInDoubt(ConnectDelay::isLargelyOwn);
    public static final Metric IDLE_PING = timing("idle_ping_ms", "idle ping", Objective.MEAN, RunResult::idlePingMs)
            .listed();
    public static final Metric LOAD_PING = timing("load_ping_ms", "ping in load", Objective.MEAN, RunResult::loadPingMs)
            .listed()
            .at(CHARTS, 7);
    public static final Metric THROUGHPUT = figure(
                    "deliveries_per_s", "deliveries", Unit.PER_SECOND, RunResult::deliveriesPerSecond)
            .higherIsBetter()
            .listed(MAIN_TABLE, CONSOLE_DELIVERY)
            .at(CHARTS, 8)
            .headed("deliveries", "a second");
    public static final Metric LOSS = figure("lost_percent", "loss", Unit.PERCENT, Metric::lostPercent)
            .fault()
            .listed(MAIN_TABLE, RANKING)
            .at(CHARTS, 1)
            .tolerating("loss", "25%");
    public static final Metric CPU = server("cpu_cores", "CPU", Unit.CORES, ServerCost::cpuCores)
            .listed(MAIN_TABLE, RANKING, RECOMMENDATION)
            .at(CHARTS, 2)
            .at(CONSOLE_COST, 1)
            .tolerating("cpu", "25%+0.02cores");
    public static final Metric IDLE_CPU = server("idle_cpu_cores", "idle CPU", Unit.CORES, ServerCost::idleCpuCores)
            .listed();
    public static final Metric CPU_PER_DELIVERY = server(
                    "cpu_us_per_delivery", "CPU per delivery", Unit.MICROSECONDS, ServerCost::cpuMicrosPerDelivery)
            .listed(CONTRAST)
            .at(CONSOLE_COST, 2)
            .headed("CPU us/", "delivery");
    public static final Metric RESIDENT = memory("resident_mb", "resident memory", ServerCost::residentBytes)
            .listed(MAIN_TABLE)
            .at(CHARTS, 3)
            .at(CONSOLE_COST, 5)
            .headed("RSS", "MB");
    public static final Metric IDLE_RESIDENT = memory(
                    "idle_resident_mb", "idle resident", ServerCost::idleResidentBytes)
            .listed();
    public static final Metric AFTER_RESIDENT = memory(
                    "after_resident_mb", "resident after", ServerCost::afterResidentBytes)
            .listed();

    /** It goes before resident memory, which for a JVM mostly reflects its flags. */
    public static final Metric HEAP = memory("heap_mb", "heap after GC", ServerCost::heapBytes)
            .orElse(RESIDENT)
            .listed(RANKING)
            .at(CHARTS, 4)
            .at(CONSOLE_COST, 4)
            .headed("heap", "MB")
            .tolerating("memory", "25%+5MB");

    public static final Metric DIRECT =
            memory("direct_mb", "direct buffers", ServerCost::directBytes).listed();
    public static final Metric BATCH = server(
                    "messages_per_write", "messages per write", Unit.COUNT, ServerCost::messagesPerWrite)
            .higherIsBetter()
            .listed()
            .at(CHARTS, 9)
            .at(CONSOLE_COST, 3)
            .headed("msgs/", "write");
    public static final Metric SERVICE_TIME = server(
                    "service_time_ms", "service time", Unit.MILLISECONDS, ServerCost::serviceTimeMs)
            .listed();
    public static final Metric LOOP_LAG = server(
                    "event_loop_lag_ms", "event-loop lag", Unit.MILLISECONDS, ServerCost::eventLoopLagMs)
            .listed();
    public static final Metric BYTES = wire(
                    "bytes_per_delivery", "wire per delivery", Unit.BYTES, (run, wire) -> wire.bytesPerDelivery())
            .listed(MAIN_TABLE, RANKING, RECOMMENDATION, CONTRAST)
            .at(CHARTS, 5)
            .at(CONSOLE_COST, 6)
            .headed("bytes/", "delivery")
            .tolerating("bytes", "10%");
    public static final Metric OUTBOUND =
            traffic("out_mbit_s", "traffic out", Throughput::bytesToClients).listed();
    public static final Metric INBOUND =
            traffic("in_mbit_s", "traffic in", Throughput::bytesFromClients).listed();
    public static final Metric CONNECTIONS = wire(
                    "connections", "TCP connections", Unit.COUNT, (run, wire) -> (double) wire.connections())
            .listed();
    public static final Metric TLS_HANDSHAKE = timing(
                    "tls_handshake_p50_ms",
                    "TLS handshake p50",
                    "p50",
                    run -> run.handshakes() == null ? null : run.handshakes().tlsMs())
            .listed(HANDSHAKES);
    public static final Metric CONNECT_CPU = handshakes(
                    "cpu_us_per_connection", "CPU per connection", Unit.MICROSECONDS, Handshakes::serverCpuMicros)
            .listed(HANDSHAKES);
    public static final Metric CONNECT_BYTES = handshakes(
                    "bytes_per_connection", "wire per connection", Unit.BYTES, Handshakes::bytes)
            .listed(HANDSHAKES);

    public static final Metric SPREAD = timing("spread_p99_ms", "spread p99", "p99", RunResult::spreadMs)
            .listed(MAIN_TABLE)
            .at(CHARTS, 10);

    public static final Metric FIRST_TOKEN_P50 = timing(
                    "first_token_p50_ms", "first token p50", "p50", RunResult::firstTokenMs)
            .listed(MAIN_TABLE);
    public static final Metric FIRST_TOKEN_P99 = timing(
                    "first_token_p99_ms", "first token p99", "p99", RunResult::firstTokenMs)
            .listed(MAIN_TABLE, CHARTS)
            .tolerating("first-token", "25%+5ms");
    public static final Metric TOKEN_GAP_P50 = timing("token_gap_p50_ms", "token gap p50", "p50", RunResult::tokenGapMs)
            .listed();
    public static final Metric TOKEN_GAP_P99 = timing("token_gap_p99_ms", "token gap p99", "p99", RunResult::tokenGapMs)
            .listed(MAIN_TABLE, CHARTS)
            .tolerating("token-gap", "25%+5ms");
    public static final Metric TRUNCATED = replies("truncated_percent", "truncated replies", Streams::truncated)
            .listed(CHARTS);
    public static final Metric FAILED =
            replies("failed_percent", "failed replies", Streams::failed).listed(CHARTS);

    public static final Metric P90 = latency("p90").listed().at(MAIN_TABLE, 2).at(RANKING, 2);
    public static final Metric P99_9 =
            latency("p99.9").listed().at(MAIN_TABLE, 4).at(RANKING, 4);

    public static final Metric LATE = figure("late_percent", "late or lost", Unit.PERCENT, LateShare::percent)
            .fault()
            .listed(MAIN_TABLE)
            .at(CHARTS, 0);
    // A new metric goes here, so that the columns of runs.csv stay in place.

    static final Metric NETWORK = traffic("network_mbit_s", "network", Throughput::withPacketHeaders);

    private final String key;
    private final String label;
    private final Unit unit;
    private final Function<RunResult, @Nullable Double> ofRun;
    private final @Nullable Function<List<RunResult>, @Nullable Double> pooled;

    // Only the declarations above change these.
    private final Map<View, Integer> positions = new EnumMap<>(View.class);
    private List<String> heading;
    private boolean higherIsBetter;
    private boolean fault;
    private Predicate<RunResult> inDoubt = RunResult::isDoubted;
    private Metric fallback = this;
    private @Nullable String comparedAs;
    private String tolerance = "";
    private @Nullable Function<RunResult, @Nullable Latency> source;

    private Metric(
            String key,
            String label,
            Unit unit,
            Function<RunResult, @Nullable Double> ofRun,
            @Nullable Function<List<RunResult>, @Nullable Double> pooled) {
        this.key = key;
        this.label = label;
        this.unit = unit;
        this.ofRun = ofRun;
        this.pooled = pooled;
        this.heading = List.of(label, unit.symbol());
    }

    /** Delivery latency: {@code mean}, {@code max} or a percentile such as {@code p99}. */
    public static Metric latency(String statistic) {
        return pooled(
                statistic + "_ms",
                statistic.equals("p100") ? "max" : statistic,
                runs -> Distribution.ofDeliveries(runs).statistic(statistic));
    }

    /** The metrics of a view, in its order. */
    @API(status = INTERNAL)
    public static List<Metric> in(View view) {
        return ALL.stream()
                .filter(metric -> metric.positions.containsKey(view))
                .sorted(Comparator.comparingInt(metric -> requireNonNull(metric.positions.get(view))))
                .toList();
    }

    /** A column name, with the unit in it. */
    public String key() {
        return key;
    }

    public String label() {
        return label;
    }

    public Unit unit() {
        return unit;
    }

    /** The two lines over its column on the console. */
    @API(status = INTERNAL)
    public List<String> heading() {
        return heading;
    }

    /** Whether there is reason to chart or compare it: a fault that none of the cells had is passed over. */
    @API(status = INTERNAL)
    public boolean mattersIn(List<Cell> cells) {
        return !fault
                || cells.stream().map(cell -> cell.estimate(this)).anyMatch(seen -> seen != null && seen.value() > 0);
    }

    /** Itself if all the cells have it, and otherwise what stands in for it. */
    @API(status = INTERNAL)
    public Metric commonTo(List<Cell> cells) {
        return cells.stream().allMatch(cell -> cell.estimate(this) != null) ? this : fallback;
    }

    /** What stands in for it where it was not measured, or itself. */
    Metric fallback() {
        return fallback;
    }

    boolean isFault() {
        return fault;
    }

    boolean isHigherBetter() {
        return higherIsBetter;
    }

    boolean isDeliveryLatency() {
        return pooled != null && source == null;
    }

    /** The histogram of a timing other than delivery latency; null for any other figure. */
    @Nullable
    Function<RunResult, @Nullable Latency> source() {
        return source;
    }

    /** Empty if {@code compare} does not look at it. */
    Optional<ComparisonRule> rule() {
        return Optional.ofNullable(comparedAs).map(name -> new ComparisonRule(name, unit, higherIsBetter, tolerance));
    }

    /** Null if it was not measured; infinite for a percentile that falls among lost messages. */
    public @Nullable Double of(RunResult run) {
        return ofRun.apply(run);
    }

    /** A time leaves out the repeats that are in doubt. Where all of them are, it is an upper bound. */
    public @Nullable Estimate over(List<RunResult> repeats) {
        if (pooled == null) {
            return combined(repeats);
        }
        Estimate certain = combined(repeats.stream().filter(inDoubt.negate()).toList());
        Estimate doubted = certain == null ? combined(repeats) : null;
        return doubted == null ? certain : doubted.asUpperBound();
    }

    private Metric alsoInDoubt(Predicate<RunResult> when) {
        inDoubt = inDoubt.or(when);
        return this;
    }

    private @Nullable Estimate combined(List<RunResult> repeats) {
        Estimate estimate =
                Estimate.of(repeats.stream().map(ofRun).filter(Objects::nonNull).toList());
        Double merged = pooled == null || repeats.size() < 2 ? null : pooled.apply(repeats);
        return estimate == null || merged == null ? estimate : estimate.withValue(merged);
    }

    /** Enters it in the tables of all figures and the exports, and last in each of the views. */
    private Metric listed(View... views) {
        LISTED.add(this);
        Stream.of(views).forEach(view -> positions.put(view, Integer.MAX_VALUE));
        return this;
    }

    /** Enters it in a view that has an order of its own. */
    private Metric at(View view, int position) {
        positions.put(view, position);
        return this;
    }

    private Metric headed(String first, String second) {
        heading = List.of(first, second);
        return this;
    }

    private Metric higherIsBetter() {
        higherIsBetter = true;
        return this;
    }

    private Metric fault() {
        fault = true;
        return this;
    }

    private Metric orElse(Metric other) {
        fallback = other;
        return this;
    }

    /** Has {@code compare} look at it, under that name and with that default tolerance. */
    private Metric tolerating(String name, String standard) {
        comparedAs = name;
        tolerance = standard;
        return this;
    }

    private static Metric figure(String key, String label, Unit unit, Function<RunResult, @Nullable Double> ofRun) {
        return new Metric(key, label, unit, ofRun, null);
    }

    private static Metric timing(
            String key, String label, String statistic, Function<RunResult, @Nullable Latency> source) {
        Metric metric = pooled(key, label, runs -> Distribution.of(runs, source).statistic(statistic));
        metric.source = source;
        return metric;
    }

    private static Metric pooled(String key, String label, Function<List<RunResult>, @Nullable Double> merged) {
        return new Metric(key, label, Unit.MILLISECONDS, run -> merged.apply(List.of(run)), merged);
    }

    private static Metric server(String key, String label, Unit unit, Function<ServerCost, @Nullable Double> figure) {
        return figure(key, label, unit, run -> run.server() == null ? null : figure.apply(run.server()));
    }

    private static Metric handshakes(
            String key, String label, Unit unit, Function<Handshakes, @Nullable Double> figure) {
        return figure(key, label, unit, run -> run.handshakes() == null ? null : figure.apply(run.handshakes()));
    }

    private static Metric replies(String key, String label, ToLongFunction<Streams> count) {
        return figure(
                        key,
                        label,
                        Unit.PERCENT,
                        run -> run.streams() == null || run.streams().started() == 0
                                ? null
                                : 100.0
                                        * (double) count.applyAsLong(run.streams())
                                        / run.streams().started())
                .fault();
    }

    private static Metric memory(String key, String label, Function<ServerCost, @Nullable Long> figure) {
        return server(key, label, Unit.MEGABYTES, server -> {
            Long bytes = figure.apply(server);
            return bytes == null ? null : bytes / 1e6;
        });
    }

    private static Metric wire(
            String key, String label, Unit unit, BiFunction<RunResult, Wire, @Nullable Double> figure) {
        return figure(key, label, unit, run -> run.wire() == null ? null : figure.apply(run, run.wire()));
    }

    private static Metric traffic(String key, String label, ToDoubleFunction<Throughput> bytesPerSecond) {
        return wire(key, label, Unit.MEGABITS_PER_SECOND, (run, wire) -> {
            Throughput throughput = Throughput.of(run, wire);
            return throughput == null ? null : bytesPerSecond.applyAsDouble(throughput) * 8 / 1e6;
        });
    }

    private static @Nullable Double lostPercent(RunResult run) {
        Delivery delivery = run.delivery();
        return delivery == null || delivery.expected() == 0 ? null : 100.0 * delivery.lost() / delivery.expected();
    }
}
