package dev.pushbench.lab.target;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Deployment;
import dev.pushbench.lab.targetfile.Secrets;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Variables;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One process of a server, with all its descendants. Where the lab can see it, that beats what it says of itself. */
public final class Node {
    private final Deployment.Part part;
    private final Secrets secrets;
    private final @Nullable ChildServer child;
    private final @Nullable ProcessHandle running;
    private final @Nullable ProcessTree tree;

    private final @Nullable RedisInfo redis;

    private volatile @Nullable MonitoringEndpoint prometheus;

    /**
     * Its counters at one moment.
     *
     * @param commands those that a Redis server has carried out
     * @param troubles why an endpoint gave nothing
     */
    public record Reading(
            long nanoTime,
            @Nullable Double cpuSeconds,
            @Nullable Long residentBytes,
            @Nullable Double commands,
            Meters meters,
            List<String> troubles) {}

    Node(Target target, Deployment.Part part, Variables variables, @Nullable ChildServer child) {
        this.part = part;
        this.secrets = target.secrets();
        this.child = child;
        Long pid = part.pid();
        this.tree = child != null ? child.tree() : pid == null ? null : new ProcessTree(pid);
        this.running = pid == null ? null : ProcessHandle.of(pid).orElse(null);
        this.redis =
                part.redis() == null ? null : new RedisInfo(part.redis().render(variables), Addresses.trust(target));
        Deployment.Scrape scrape = part.prometheus();
        this.prometheus = scrape == null ? null : endpoint(target, scrape, variables);
    }

    private static MonitoringEndpoint endpoint(Target target, Deployment.Scrape scrape, Variables variables) {
        Map<String, String> headers = new HashMap<>();
        scrape.route().headers().forEach((name, value) -> headers.put(name, value.render(variables)));
        return new MonitoringEndpoint(
                Addresses.resolve(target, scrape.route().url(), variables), headers, Addresses.trust(target));
    }

    void readMetersAt(URI url) {
        prometheus = new MonitoringEndpoint(url, Map.of(), null);
    }

    /** Why the Redis that it is takes no connection yet; empty if it does, or is none. */
    Optional<String> redisObstacle() {
        return redis == null ? Optional.empty() : redis.obstacle();
    }

    /** Makes the first reading, whose handshake and class loading would otherwise fall just before the load. */
    void connect() {
        if (redis != null) {
            orNone(redis::read, "", new ArrayList<>());
        }
    }

    void disconnect() {
        if (redis != null) {
            redis.close();
        }
    }

    public String name() {
        return part.name();
    }

    @Nullable
    ChildServer child() {
        return child;
    }

    boolean isLocal() {
        return child != null || tree != null;
    }

    ProcessTree.@Nullable Usage usage() {
        return tree == null ? null : tree.sample();
    }

    long compilerNanos() {
        return tree == null ? 0 : tree.compilerNanos();
    }

    @Nullable
    String exit() {
        return child != null ? child.exit() : running == null || running.isAlive() ? null : "ended";
    }

    /** Whatever it lacks or does not answer in time is absent. */
    public Reading read() {
        List<String> troubles = new ArrayList<>();
        MonitoringEndpoint endpoint = prometheus;
        Meters meters = endpoint == null
                ? Meters.NONE
                : orNone(() -> Meters.parse(endpoint.call("GET")), "the Prometheus endpoint: ", troubles);
        Meters info = redis == null ? Meters.NONE : orNone(redis::read, "", troubles);
        ProcessTree.Usage usage = usage();
        Double commands = info.get(RedisInfo.COMMANDS);
        if (usage != null) {
            return new Reading(
                    System.nanoTime(), usage.cpuNanos() / 1e9, usage.residentBytes(), commands, meters, troubles);
        }
        Double bytes = isLocal() ? null : reportedBytes(meters, info);
        return new Reading(
                System.nanoTime(),
                isLocal() ? null : reportedCpuSeconds(meters, info),
                bytes == null ? null : bytes.longValue(),
                commands,
                meters,
                troubles);
    }

    private Meters orNone(Supplier<Meters> source, String subject, List<String> troubles) {
        try {
            return source.get();
        } catch (LabException e) {
            troubles.add(secrets.hide(subject + e.getMessage()));
            return Meters.NONE;
        }
    }

    private @Nullable Double reportedCpuSeconds(Meters meters, Meters info) {
        Deployment.Scrape scrape = part.prometheus();
        if (scrape == null) {
            Double user = info.get("used_cpu_user");
            Double system = info.get("used_cpu_sys");
            return user == null || system == null ? null : user + system;
        }
        if (scrape.cpuSeconds() != null) {
            return meters.get(scrape.cpuSeconds());
        }
        // Micrometer has a name and a unit of its own.
        Double nanos = meters.get("process_cpu_time_ns_total");
        return nanos != null ? Double.valueOf(nanos / 1e9) : meters.get("process_cpu_seconds_total");
    }

    private @Nullable Double reportedBytes(Meters meters, Meters info) {
        Deployment.Scrape scrape = part.prometheus();
        if (scrape == null) {
            return info.get("used_memory_rss");
        }
        if (scrape.memoryBytes() != null) {
            return meters.get(scrape.memoryBytes());
        }
        Double own = meters.get("pushbench_process_resident_bytes");
        return own != null ? own : meters.get("process_resident_memory_bytes");
    }
}
