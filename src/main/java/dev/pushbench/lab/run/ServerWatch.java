package dev.pushbench.lab.run;

import dev.pushbench.lab.result.ServerCost;
import dev.pushbench.lab.target.Actuator;
import dev.pushbench.lab.target.ChildServer;
import dev.pushbench.lab.target.Meters;
import dev.pushbench.lab.target.Server;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a server's Actuator at a run's phase boundaries, and works out what the run cost it. */
final class ServerWatch {
    private static final String CPU_NANOS = "process_cpu_time_ns_total";
    private static final String RESIDENT_BYTES = "pushbench_process_resident_bytes";

    private final Server server;
    private final Actuator actuator;
    private Optional<String> engine = Optional.empty();
    private Optional<Actuator.Memory> idleMemory = Optional.empty();
    private Optional<Actuator.Memory> afterMemory = Optional.empty();
    private Scrape beforeIdle = new Scrape(Meters.NONE, 0);
    private Scrape beforeLoad = beforeIdle;
    private Scrape afterDrain = beforeIdle;

    private record Scrape(Meters meters, long nanoTime) {
        @Nullable
        Double cpuCoresSince(Scrape earlier) {
            return Figures.ratio(meters.since(earlier.meters, CPU_NANOS), (double) (nanoTime - earlier.nanoTime), 1);
        }

        @Nullable
        Long residentBytes() {
            Double bytes = meters.get(RESIDENT_BYTES);
            return bytes == null ? null : bytes.longValue();
        }
    }

    ServerWatch(Server server) {
        this.server = server;
        this.actuator = server.actuator();
    }

    void beforeIdle() {
        idleMemory = actuator.collectGarbage();
        if (server.child() == null) {
            engine = actuator.engine();
            beforeIdle = scrape();
        }
    }

    void beforeLoad() {
        beforeLoad = scrape();
    }

    void afterDrain() {
        afterDrain = scrape();
    }

    void atEnd() {
        afterMemory = actuator.collectGarbage();
    }

    private Scrape scrape() {
        return new Scrape(actuator.meters(), System.nanoTime());
    }

    /** What a server that was already running says it is. */
    Optional<String> engine() {
        return engine;
    }

    ServerCost cost(Timeline timeline, long received) {
        ChildServer child = server.child();
        Optional<Timeline.Span> idle = timeline.span(Phase.IDLE);
        boolean sampled = child != null;
        Double cpuSeconds =
                sampled ? timeline.loadAndDrain().serverCpuSeconds() : Figures.ratio(growth(CPU_NANOS), 1e9, 1);
        Double idleCores =
                sampled ? idle.map(Timeline.Span::serverCpuCores).orElse(null) : beforeLoad.cpuCoresSince(beforeIdle);
        return new ServerCost(
                child == null ? null : child.command(),
                child == null ? reportedCores() : Integer.valueOf(child.cores().count()),
                child != null && child.cores().pinned(),
                // The CPU clock ticks every 10 ms, so a shorter phase gives no figure worth having.
                idle.filter(span -> span.seconds() >= 0.5).isPresent() ? idleCores : null,
                sampled
                        ? timeline.span(Phase.LOAD).orElseThrow().serverCpuCores()
                        : afterDrain.cpuCoresSince(beforeLoad),
                Figures.ratio(cpuSeconds, (double) received, 1e6),
                sampled ? idle.map(Timeline.Span::residentBytesAtEnd).orElse(null) : beforeLoad.residentBytes(),
                sampled ? timeline.mostResidentBytes() : afterDrain.residentBytes(),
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
                server.exit());
    }

    private @Nullable Integer reportedCores() {
        Double count = beforeLoad.meters.get("system_cpu_count");
        return count == null ? null : count.intValue();
    }

    private @Nullable Double meanMillis(String timer) {
        return Figures.ratio(growth(timer + "_sum"), growth(timer + "_count"), 1000);
    }

    private @Nullable Double growth(String counter) {
        return afterDrain.meters.since(beforeLoad.meters, counter);
    }
}
