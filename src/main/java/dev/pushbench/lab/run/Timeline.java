package dev.pushbench.lab.run;

import dev.pushbench.lab.client.Traffic;
import dev.pushbench.lab.measure.LatencyLog;
import dev.pushbench.lab.result.PhaseSpan;
import dev.pushbench.lab.result.Sample;
import dev.pushbench.lab.shard.Progress;
import dev.pushbench.lab.target.ProcessTree;
import dev.pushbench.lab.target.Server;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Samples the server and the clients through a run. However long that is, it keeps a few hundred points. */
final class Timeline implements AutoCloseable {
    private static final long SAMPLE_MILLIS = 50;
    private static final long SHORTEST_STEP_MILLIS = 250;
    private static final int POINTS = 400;

    private final ShardGroup shards;
    private final Server server;
    private final long stepNanos;
    private final ScheduledExecutorService sampler =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("lab-sampler", true));
    private final List<Sample> series = new ArrayList<>();
    private final Map<Phase, Span> spans = new EnumMap<>(Phase.class);
    private final Reading origin;
    private volatile Reading latest;
    private Reading lastPoint;
    private Reading lastArrival;
    private @Nullable Reading steadyFrom;
    private long mostResidentBytes;

    /** The counters at one moment. */
    record Reading(
            long nanoTime,
            long received,
            Traffic.Counts traffic,
            ProcessTree.@Nullable Usage server,
            long ownCpuNanos) {}

    record Span(Reading from, Reading to) {
        double seconds() {
            return (to.nanoTime - from.nanoTime) / 1e9;
        }

        @Nullable
        Double serverCpuSeconds() {
            return from.server == null || to.server == null
                    ? null
                    : (to.server.cpuNanos() - from.server.cpuNanos()) / 1e9;
        }

        @Nullable
        Double serverCpuCores() {
            Double cpuSeconds = serverCpuSeconds();
            return cpuSeconds == null ? null : Figures.round(cpuSeconds / seconds());
        }

        @Nullable
        Long residentBytesAtEnd() {
            return to.server == null ? null : to.server.residentBytes();
        }

        double perSecond(ToLongFunction<Reading> counter) {
            return Figures.round((double) growth(counter) / seconds());
        }

        long growth(ToLongFunction<Reading> counter) {
            return counter.applyAsLong(to) - counter.applyAsLong(from);
        }
    }

    Timeline(ShardGroup shards, Server server, Duration expectedTime) {
        this.shards = shards;
        this.server = server;
        this.stepNanos = Math.max(SHORTEST_STEP_MILLIS * 1_000_000, expectedTime.toNanos() / POINTS);
        this.origin = read();
        this.latest = origin;
        this.lastPoint = origin;
        this.lastArrival = origin;
    }

    void start() {
        sampler.scheduleAtFixedRate(this::sample, SAMPLE_MILLIS, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
    }

    synchronized Reading read() {
        ProcessTree.Usage usage = server.usage();
        if (usage != null && shards.loadStart.isDone()) {
            mostResidentBytes = Math.max(mostResidentBytes, usage.residentBytes());
        }
        long now = System.nanoTime();
        Progress progress = shards.freshProgress();
        return new Reading(now, progress.received(), progress.traffic(), usage, shards.cpuNanos());
    }

    /** Ends a phase now. */
    synchronized void record(Phase phase, Reading from) {
        spans.put(phase, new Span(from, read()));
    }

    /** The last sample, which costs no reading of its own. */
    Reading latest() {
        return latest;
    }

    private synchronized void sample() {
        Reading now = read();
        latest = now;
        // Nobody knows beforehand how long a user's own simulation takes.
        long wanted = Math.max(stepNanos, (now.nanoTime - origin.nanoTime) / (2 * POINTS));
        if (now.nanoTime - lastPoint.nanoTime < wanted - SAMPLE_MILLIS * 500_000) {
            return;
        }
        Span step = new Span(lastPoint, now);
        LatencyLog.Stretch latency = LatencyLog.Stretch.of(shards.recentLatency());
        series.add(new Sample(
                secondsAt(now),
                now.traffic.open(),
                step.perSecond(Reading::received),
                step.perSecond(reading -> reading.traffic.bytesIn()),
                step.perSecond(reading -> reading.traffic.bytesOut()),
                latency == null ? null : latency.p50(),
                latency == null ? null : latency.p99(),
                step.serverCpuCores(),
                step.residentBytesAtEnd()));
        lastPoint = now;
    }

    double secondsAt(Reading reading) {
        return Math.round((reading.nanoTime - origin.nanoTime) / 1e6) / 1000.0;
    }

    synchronized Optional<Span> span(Phase phase) {
        return Optional.ofNullable(spans.get(phase));
    }

    /** Notes the counters just after an arrival, or at the end of the load. The last call stands. */
    synchronized void arrivedBy(Reading reading) {
        lastArrival = reading;
    }

    /** Up to the last arrival: what a silent drain costs depends on the lab's patience, and not on the messages. */
    synchronized Span loadAndDrain() {
        return new Span(span(Phase.LOAD).orElseThrow().from, lastArrival);
    }

    synchronized Duration silenceAtEnd() {
        return Duration.ofNanos(span(Phase.DRAIN).orElseThrow().to.nanoTime - lastArrival.nanoTime);
    }

    /** From now to the end of the load, the traffic is level. */
    synchronized void markSteady() {
        steadyFrom = read();
    }

    synchronized Optional<Span> steady() {
        return Optional.ofNullable(steadyFrom)
                .map(from -> new Span(from, span(Phase.LOAD).orElseThrow().to));
    }

    synchronized @Nullable Long mostResidentBytes() {
        return mostResidentBytes == 0 ? null : mostResidentBytes;
    }

    /** For a run whose latencies turned out to rest on a wrong clock. */
    synchronized void forgetLatency() {
        series.replaceAll(point -> new Sample(
                point.at(),
                point.connections(),
                point.deliveriesPerSecond(),
                point.bytesToClientsPerSecond(),
                point.bytesFromClientsPerSecond(),
                null,
                null,
                point.cpuCores(),
                point.residentBytes()));
    }

    synchronized List<Sample> series() {
        return List.copyOf(series);
    }

    synchronized List<Sample> seriesUnderLoad() {
        Span load = span(Phase.LOAD).orElseThrow();
        return series.stream()
                .filter(point -> point.at() > secondsAt(load.from) && point.at() <= secondsAt(load.to))
                .toList();
    }

    synchronized List<PhaseSpan> phases() {
        List<PhaseSpan> phases = new ArrayList<>();
        spans.forEach((phase, span) -> phases.add(
                new PhaseSpan(phase.label(), secondsAt(span.from), secondsAt(span.to), span.serverCpuSeconds())));
        return phases;
    }

    @Override
    public void close() {
        sampler.shutdown();
    }
}
