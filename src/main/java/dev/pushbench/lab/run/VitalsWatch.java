package dev.pushbench.lab.run;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.result.Vitals;
import dev.pushbench.lab.target.Actuator;
import dev.pushbench.lab.target.Meters;
import dev.pushbench.lab.target.ProcessTree;
import dev.pushbench.lab.target.Server;
import dev.pushbench.lab.workload.Route;
import dev.pushbench.lab.workload.TopologySummary;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a server's meters during load and drain, if the plan asks. What it has read outlives a server that dies. */
final class VitalsWatch {
    private static final String UPTIME = "process_uptime_seconds";

    private final @Nullable Duration interval;
    private final TopologySummary topology;
    private final ShardGroup shards;
    private final Server server;
    private final List<Vitals> series = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Double> liveHeapBytes = new AtomicReference<>();

    private Scrape first = new Scrape(List.of(), 0);
    private Scrape last = first;

    /** Where the server's uptime is zero on the lab's clock, at the latest. */
    private long bootNanos;

    private record Scrape(List<Meters> nodes, long answeredNanos) {
        List<Double> parts(String name) {
            return nodes.stream()
                    .map(meters -> meters.get(name))
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    /** With no interval it reads nothing. */
    VitalsWatch(@Nullable Duration interval, TopologySummary topology, ShardGroup shards, Server server) {
        this.interval = interval;
        this.topology = topology;
        this.shards = shards;
        this.server = server;
    }

    /** Takes the reading that counters are measured from, and goes on by itself once the load starts. */
    void beforeLoad() {
        if (interval == null) {
            return;
        }
        first = scrape();
        last = first;
        bootNanos = first.answeredNanos;
        Thread reader = new Thread(this::readUntilDrained, "lab-vitals");
        reader.setDaemon(true);
        shards.loadStart.thenRun(reader::start);
    }

    void collected(Actuator.Memory memory) {
        liveHeapBytes.set((double) memory.heapBytes());
    }

    /** Null unless the plan asked. */
    @Nullable
    List<Vitals> series() {
        return interval != null ? List.copyOf(series) : null;
    }

    private void readUntilDrained() {
        try {
            keepReading();
        } catch (LabException workerLost) {
            // The run's own thread hears of it too.
        }
    }

    private void keepReading() {
        long start = shards.loadStart.join();
        long every = requireNonNull(interval).toNanos();
        takenAt(first);
        while (true) {
            // Half a step off the beat, so that a reading does not wait for a collection on the same beat.
            long sinceBeat = Math.floorMod(System.nanoTime() - start - every / 2, every);
            Waits.until(System.nanoTime() + every - sinceBeat);
            if (shards.isDrained()) {
                return;
            }
            Scrape now = scrape();
            if (server.exit() == null && isWhole(now)) {
                series.add(vitals(now, start));
                last = now;
            }
        }
    }

    private Scrape scrape() {
        return new Scrape(
                server.nodes().stream().map(node -> node.read().meters()).toList(), System.nanoTime());
    }

    /** Whether every node answered that did before the load. */
    private boolean isWhole(Scrape scrape) {
        return IntStream.range(0, first.nodes.size())
                .allMatch(node -> first.nodes.get(node).equals(Meters.NONE)
                        == scrape.nodes.get(node).equals(Meters.NONE));
    }

    /** An overloaded server sends its answer long after it has read its meters, so its own clock says when it did. */
    private long takenAt(Scrape scrape) {
        List<Double> uptimes = scrape.parts(UPTIME);
        if (uptimes.size() != 1) {
            return scrape.answeredNanos;
        }
        long uptime = (long) (uptimes.get(0) * 1e9);
        bootNanos += Math.min(0, scrape.answeredNanos - uptime - bootNanos);
        return bootNanos + uptime;
    }

    private Vitals vitals(Scrape now, long start) {
        long takenAt = takenAt(now);
        boolean logged = topology.has(Route.Topics.class);
        Double published = logged ? growth(first, now, "pushbench_messages_published_total") : null;
        Double delivered = growth(first, now, "pushbench_messages_delivered_total");
        double due = (double) shards.messagesDueBy(takenAt);
        // Where clients come and go, a message has no fixed audience.
        double audience = topology.turnsOver() ? 0 : (double) topology.deliveries() / (double) topology.messages();
        ProcessTree.Usage usage = server.usage();
        return new Vitals(
                Math.round((takenAt - start) / 1e6) / 1000.0,
                total(now, Meters.JVM_HEAP),
                liveHeapBytes.getAndSet(null),
                total(now, "pushbench_direct_bytes"),
                usage != null ? Double.valueOf(usage.threads()) : total(now, "jvm_threads_live_threads"),
                total(now, "process_files_open_files", "process_open_fds"),
                Figures.ratio(
                        growth(last, now, "pushbench_eventloop_lag_seconds_sum"),
                        growth(last, now, "pushbench_eventloop_lag_seconds_count"),
                        1000),
                published == null ? null : Math.max(0, due - published),
                published == null || delivered == null || !(audience > 0)
                        ? null
                        : Figures.round(Math.max(0, published - delivered / audience)));
    }

    /** Over the nodes that have the meter, under any of its names. */
    private static @Nullable Double total(Scrape scrape, String... names) {
        return Stream.of(names)
                .flatMap(name -> scrape.parts(name).stream())
                .reduce(Double::sum)
                .orElse(null);
    }

    private static @Nullable Double growth(Scrape earlier, Scrape later, String name) {
        Double before = total(earlier, name);
        Double now = total(later, name);
        return before == null || now == null || now < before ? null : now - before;
    }
}
