package dev.pushbench.lab.analysis;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Handshakes;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.Objective;
import dev.pushbench.lab.result.RunResult;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.result.Wire;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A figure that a run may have, and the way its repeats combine. */
public final class Metric {
    public static final Metric P50 = latency("p50");
    public static final Metric P99 = latency("p99");
    public static final Metric MEAN = latency(Objective.MEAN);
    public static final Metric MAX = latency("max");
    public static final Metric ANSWER = timing("answer_p99_ms", "answer p99", "p99", RunResult::answerMs);
    public static final Metric CONNECT = timing("connect_p99_ms", "connect p99", "p99", RunResult::connectMs);
    public static final Metric TLS_HANDSHAKE = timing(
            "tls_handshake_p50_ms",
            "TLS handshake p50",
            "p50",
            run -> run.handshakes() == null ? null : run.handshakes().tlsMs());
    public static final Metric CONNECT_CPU =
            handshakes("cpu_us_per_connection", "CPU per connection", Unit.MICROSECONDS, Handshakes::serverCpuMicros);
    public static final Metric CONNECT_BYTES =
            handshakes("bytes_per_connection", "wire per connection", Unit.BYTES, Handshakes::bytes);
    public static final Metric IDLE_PING = timing("idle_ping_ms", "idle ping", Objective.MEAN, RunResult::idlePingMs);
    public static final Metric LOAD_PING =
            timing("load_ping_ms", "ping in load", Objective.MEAN, RunResult::loadPingMs);
    public static final Metric THROUGHPUT =
            new Metric("deliveries_per_s", "deliveries", Unit.PER_SECOND, RunResult::deliveriesPerSecond, null);
    public static final Metric LOSS = new Metric("lost_percent", "loss", Unit.PERCENT, Metric::lostPercent, null);
    public static final Metric CPU = server("cpu_cores", "CPU", Unit.CORES, ServerCost::cpuCores);
    public static final Metric IDLE_CPU = server("idle_cpu_cores", "idle CPU", Unit.CORES, ServerCost::idleCpuCores);
    public static final Metric CPU_PER_DELIVERY =
            server("cpu_us_per_delivery", "CPU per delivery", Unit.MICROSECONDS, ServerCost::cpuMicrosPerDelivery);
    public static final Metric RESIDENT = memory("resident_mb", "resident memory", ServerCost::residentBytes);
    public static final Metric IDLE_RESIDENT =
            memory("idle_resident_mb", "idle resident", ServerCost::idleResidentBytes);
    public static final Metric AFTER_RESIDENT =
            memory("after_resident_mb", "resident after", ServerCost::afterResidentBytes);
    public static final Metric HEAP = memory("heap_mb", "heap after GC", ServerCost::heapBytes);
    public static final Metric DIRECT = memory("direct_mb", "direct buffers", ServerCost::directBytes);
    public static final Metric BATCH =
            server("messages_per_write", "messages per write", Unit.COUNT, ServerCost::messagesPerWrite);
    public static final Metric SERVICE_TIME =
            server("service_time_ms", "service time", Unit.MILLISECONDS, ServerCost::serviceTimeMs);
    public static final Metric LOOP_LAG =
            server("event_loop_lag_ms", "event-loop lag", Unit.MILLISECONDS, ServerCost::eventLoopLagMs);
    public static final Metric BYTES =
            wire("bytes_per_delivery", "wire per delivery", Unit.BYTES, (run, wire) -> wire.bytesPerDelivery());
    public static final Metric OUTBOUND = traffic("out_mbit_s", "traffic out", Throughput::bytesToClients);
    public static final Metric INBOUND = traffic("in_mbit_s", "traffic in", Throughput::bytesFromClients);
    public static final Metric CONNECTIONS =
            wire("connections", "TCP connections", Unit.COUNT, (run, wire) -> (double) wire.connections());
    static final Metric NETWORK = traffic("network_mbit_s", "network", Throughput::withPacketHeaders);

    /** The figures that tables and exports list, in order. */
    public static final List<Metric> ALL = List.of(
            P50,
            P99,
            MEAN,
            MAX,
            ANSWER,
            CONNECT,
            IDLE_PING,
            LOAD_PING,
            THROUGHPUT,
            LOSS,
            CPU,
            IDLE_CPU,
            CPU_PER_DELIVERY,
            RESIDENT,
            IDLE_RESIDENT,
            AFTER_RESIDENT,
            HEAP,
            DIRECT,
            BATCH,
            SERVICE_TIME,
            LOOP_LAG,
            BYTES,
            OUTBOUND,
            INBOUND,
            CONNECTIONS,
            TLS_HANDSHAKE,
            CONNECT_CPU,
            CONNECT_BYTES);

    private final String key;
    private final String label;
    private final Unit unit;
    private final Function<RunResult, @Nullable Double> ofRun;
    private final @Nullable Function<List<RunResult>, @Nullable Double> pooled;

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
    }

    /** Delivery latency: {@code mean}, {@code max} or a percentile such as {@code p99}. */
    public static Metric latency(String statistic) {
        return pooled(
                statistic + "_ms",
                statistic.equals("p100") ? "max" : statistic,
                runs -> Distribution.ofDeliveries(runs).statistic(statistic));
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

    /** Null if it was not measured; infinite for a percentile that falls among lost messages. */
    public @Nullable Double of(RunResult run) {
        return ofRun.apply(run);
    }

    /** A time leaves out the repeats that are in doubt. Where all of them are, it is an upper bound. */
    public @Nullable Estimate over(List<RunResult> repeats) {
        if (pooled == null) {
            return combined(repeats);
        }
        Estimate certain =
                combined(repeats.stream().filter(run -> !run.isDoubted()).toList());
        Estimate doubted = certain == null ? combined(repeats) : null;
        return doubted == null ? certain : doubted.asUpperBound();
    }

    private @Nullable Estimate combined(List<RunResult> repeats) {
        Estimate estimate =
                Estimate.of(repeats.stream().map(ofRun).filter(Objects::nonNull).toList());
        Double merged = pooled == null || repeats.size() < 2 ? null : pooled.apply(repeats);
        return estimate == null || merged == null ? estimate : estimate.withValue(merged);
    }

    private static Metric timing(
            String key, String label, String statistic, Function<RunResult, @Nullable Latency> source) {
        return pooled(key, label, runs -> Distribution.of(runs, source).statistic(statistic));
    }

    private static Metric pooled(String key, String label, Function<List<RunResult>, @Nullable Double> merged) {
        return new Metric(key, label, Unit.MILLISECONDS, run -> merged.apply(List.of(run)), merged);
    }

    private static Metric server(String key, String label, Unit unit, Function<ServerCost, @Nullable Double> figure) {
        return new Metric(key, label, unit, run -> run.server() == null ? null : figure.apply(run.server()), null);
    }

    private static Metric handshakes(
            String key, String label, Unit unit, Function<Handshakes, @Nullable Double> figure) {
        return new Metric(
                key, label, unit, run -> run.handshakes() == null ? null : figure.apply(run.handshakes()), null);
    }

    private static Metric memory(String key, String label, Function<ServerCost, @Nullable Long> figure) {
        return server(key, label, Unit.MEGABYTES, server -> {
            Long bytes = figure.apply(server);
            return bytes == null ? null : bytes / 1e6;
        });
    }

    private static Metric wire(
            String key, String label, Unit unit, BiFunction<RunResult, Wire, @Nullable Double> figure) {
        return new Metric(key, label, unit, run -> run.wire() == null ? null : figure.apply(run, run.wire()), null);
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
