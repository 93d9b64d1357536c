package dev.pushbench.lab.run;

import dev.pushbench.lab.result.ProcessCost;
import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.target.Actuator;
import dev.pushbench.lab.target.ChildServer;
import dev.pushbench.lab.target.Cores;
import dev.pushbench.lab.target.Meters;
import dev.pushbench.lab.target.Node;
import dev.pushbench.lab.target.Server;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a server's endpoints at a run's phase boundaries, and works out what the run cost it. */
final class ServerWatch {
    private static final long SCRAPE_MARGIN_NANOS = 20_000_000;

    final VitalsWatch vitals;

    private final Server server;
    private final Actuator actuator;
    private long compilingWhileConnectingNanos;
    private long scrapeNanos;
    private Optional<String> engine = Optional.empty();
    private Optional<Actuator.Memory> idleMemory = Optional.empty();
    private Optional<Actuator.Memory> afterMemory = Optional.empty();
    private Scrape beforeIdle = new Scrape(List.of());
    private Scrape beforeLoad = beforeIdle;
    private Scrape afterLoad = beforeIdle;
    private Scrape afterDrain = beforeIdle;

    /** A reading of each node, or of none. A total is absent unless every node gave its part. */
    private record Scrape(List<Node.Reading> nodes) {
        @Nullable
        Double growth(Scrape earlier, int node, Function<Node.Reading, @Nullable Double> counter) {
            if (node >= nodes.size() || node >= earlier.nodes.size()) {
                return null;
            }
            Double now = counter.apply(nodes.get(node));
            Double before = counter.apply(earlier.nodes.get(node));
            return now == null || before == null || now < before ? null : now - before;
        }

        @Nullable
        Double rate(Scrape earlier, int node, Function<Node.Reading, @Nullable Double> counter) {
            return Figures.ratio(
                    growth(earlier, node, counter), growth(earlier, node, reading -> (double) reading.nanoTime()), 1e9);
        }

        @Nullable
        Double total(IntFunction<@Nullable Double> ofNode) {
            List<Double> parts = IntStream.range(0, nodes.size())
                    .mapToObj(ofNode)
                    .filter(Objects::nonNull)
                    .toList();
            return parts.isEmpty() || parts.size() < nodes.size()
                    ? null
                    : parts.stream().mapToDouble(Double::doubleValue).sum();
        }

        @Nullable
        Double cpuCoresSince(Scrape earlier) {
            return total(node -> rate(earlier, node, Node.Reading::cpuSeconds));
        }

        @Nullable
        Long residentBytes() {
            Double bytes = total(node -> Optional.ofNullable(nodes.get(node).residentBytes())
                    .map(Long::doubleValue)
                    .orElse(null));
            return bytes == null ? null : bytes.longValue();
        }
    }

    ServerWatch(Server server, VitalsWatch vitals) {
        this.vitals = vitals;
        this.server = server;
        this.actuator = server.actuator();
    }

    void whileConnecting(Runnable phase) {
        long before = server.compilerNanos();
        phase.run();
        compilingWhileConnectingNanos = server.compilerNanos() - before;
    }

    /** Less the JIT compilers' work: no warm-up connects often enough to finish it, and it can be most of the CPU. */
    @Nullable
    Double connectCpuSeconds(Timeline.Span connect) {
        Double all = connect.serverCpuSeconds();
        double compiling = compilingWhileConnectingNanos / 1e9;
        return all == null || all <= compiling ? null : all - compiling;
    }

    void beforeIdle() {
        idleMemory = actuator.collectGarbage();
        if (!server.isLocal()) {
            engine = actuator.engine();
            beforeIdle = scrape();
        }
    }

    void beforeLoad() {
        vitals.beforeLoad();
        long began = System.nanoTime();
        beforeLoad = scrape();
        scrapeNanos = System.nanoTime() - began;
    }

    /** Reads again just before the load if the lead-in has room, since CPU from meters is a mean between two readings. */
    void inLeadIn(long loadStartNanos) {
        long latest = loadStartNanos - 2 * scrapeNanos - SCRAPE_MARGIN_NANOS;
        if ((!server.isLocal() || hasParts()) && latest - System.nanoTime() > 0) {
            Waits.until(latest);
            beforeLoad = scrape();
        }
    }

    void afterLoad() {
        if (!server.isLocal() || hasParts()) {
            afterLoad = scrape();
        }
    }

    void afterDrain() {
        afterDrain = scrape();
    }

    void atEnd() {
        afterMemory = actuator.collectGarbage();
    }

    private Scrape scrape() {
        return new Scrape(server.nodes().stream().map(Node::read).toList());
    }

    private boolean hasParts() {
        return server.nodes().size() > 1;
    }

    /** What a server that was already running says it is. */
    Optional<String> engine() {
        return engine;
    }

    ServerCost cost(Timeline timeline, long received) {
        Optional<Cores.Share> share = server.children().stream().findFirst().map(ChildServer::cores);
        Optional<Timeline.Span> idle = timeline.span(Phase.IDLE);
        boolean sampled = server.isLocal();
        Double cpuSeconds = sampled
                ? timeline.loadAndDrain().serverCpuSeconds()
                : afterDrain.total(node -> afterDrain.growth(beforeLoad, node, Node.Reading::cpuSeconds));
        Double idleCores =
                sampled ? idle.map(Timeline.Span::serverCpuCores).orElse(null) : beforeLoad.cpuCoresSince(beforeIdle);
        return new ServerCost(
                server.command(),
                share.map(Cores.Share::count).orElse(reportedCores()),
                share.filter(Cores.Share::pinned).isPresent(),
                // The CPU clock ticks every 10 ms, so a shorter phase gives no figure worth having.
                idle.filter(span -> span.seconds() >= 0.5).isPresent() ? idleCores : null,
                sampled
                        ? timeline.span(Phase.LOAD).orElseThrow().serverCpuCores()
                        : afterLoad.cpuCoresSince(beforeLoad),
                Figures.ratio(cpuSeconds, (double) received, 1e6),
                idle.map(span -> sampled ? span.residentBytesAtEnd() : beforeLoad.residentBytes())
                        .orElse(null),
                sampled ? timeline.mostResidentBytes() : afterLoad.residentBytes(),
                timeline.span(Phase.AFTER)
                        .map(Timeline.Span::residentBytesAtEnd)
                        .orElse(null),
                idleMemory.map(Actuator.Memory::heapBytes).orElse(null),
                afterMemory.map(Actuator.Memory::heapBytes).orElse(null),
                afterMemory.map(Actuator.Memory::directBytes).orElse(null),
                Figures.ratio(growth("pushbench_messages_delivered_total"), growth("pushbench_writes_total"), 1),
                meanMillis("pushbench_service_time_seconds"),
                meanMillis("pushbench_eventloop_lag_seconds"),
                growth("jvm_compilation_time_ms_total"),
                server.exit(),
                hasParts()
                        ? IntStream.range(0, afterLoad.nodes.size())
                                .mapToObj(this::part)
                                .toList()
                        : null);
    }

    private ProcessCost part(int node) {
        return new ProcessCost(
                server.nodes().get(node).name(),
                afterLoad.rate(beforeLoad, node, Node.Reading::cpuSeconds),
                afterLoad.nodes.get(node).residentBytes(),
                afterLoad.rate(beforeLoad, node, Node.Reading::commands));
    }

    /** Several nodes may share a machine, so their counts cannot be added. */
    private @Nullable Integer reportedCores() {
        Meters meters = beforeLoad.nodes.size() == 1 ? beforeLoad.nodes.get(0).meters() : Meters.NONE;
        Double count = meters.get("system_cpu_count");
        return count == null ? null : count.intValue();
    }

    private @Nullable Double meanMillis(String timer) {
        return Figures.ratio(growth(timer + "_sum"), growth(timer + "_count"), 1000);
    }

    /** Over the nodes that have the counter. */
    private @Nullable Double growth(String counter) {
        return IntStream.range(0, afterDrain.nodes.size())
                .mapToObj(node -> afterDrain.growth(
                        beforeLoad, node, reading -> reading.meters().get(counter)))
                .filter(Objects::nonNull)
                .reduce(Double::sum)
                .orElse(null);
    }
}
