package dev.pushbench.lab.live;

import dev.pushbench.lab.report.Standing;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.result.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan's standing in Prometheus' text format. */
final class PrometheusText {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final StringBuilder out = new StringBuilder();
    private String labels;

    private PrometheusText(String plan) {
        this.labels = label("plan", plan);
    }

    static String of(Standing standing) {
        PrometheusText text = new PrometheusText(standing.plan());
        text.metric("runs_planned", "The plan's runs, or its searches.", standing.total());
        text.metric("runs_done", "Those that have ended.", standing.done());
        text.metric("remaining_seconds", "An estimate of the time that the plan has left.", standing.secondsLeft());
        Optional.ofNullable(standing.run()).ifPresent(text::add);
        return text.out.toString();
    }

    private void add(Snapshot run) {
        labels = String.join(
                ",",
                labels,
                label("run", run.id()),
                label("scenario", run.scenario()),
                label("target", run.target()),
                label("transport", run.transport()));
        Snapshot.Recent recent = run.recent();
        family("phase", "1 for the phase that the run is in.", "phase", Map.of(run.phase(), 1));
        metric("clients", "Clients that have connected and not left.", run.clients());
        metric("deliveries_total", "Messages that have arrived, counted once for each client.", run.deliveries());
        metric("deliveries_per_second", "Those of the last second.", recent.deliveriesPerSecond());
        metric("latency_p50_seconds", "The median latency in the last second.", seconds(recent.p50Ms()));
        metric("latency_p99_seconds", "The p99 latency in the last second.", seconds(recent.p99Ms()));
        metric("run_latency_p99_seconds", "The p99 latency of the run so far.", seconds(run.p99Ms()));
        Map<String, Long> faults = new LinkedHashMap<>();
        run.faults().forEach((fault, count) -> faults.put(Snapshot.label(fault), count));
        family("faults", "Delivery faults so far. A missing message may still come.", "kind", faults);
        metric("failed_connects_total", "Clients that could not connect.", run.failedConnects());
        metric("failed_publishes_total", "Publishes that were refused or not answered.", run.failedPublishes());
        metric("broken_connections", "Connections that broke and have yet to come back.", run.brokenConnections());
        metric("server_cpu_cores", "The server's CPU in the last second.", recent.cpuCores());
        metric("server_resident_bytes", "The server's resident memory.", recent.residentBytes());
        if (!run.groups().isEmpty()) {
            add(run.groups());
        }
    }

    private void add(List<Snapshot.Group> groups) {
        Map<String, Double> latencies = new LinkedHashMap<>();
        Map<String, Long> faults = new LinkedHashMap<>();
        for (Snapshot.Group group : groups) {
            Optional.ofNullable(seconds(group.p99Ms())).ifPresent(p99 -> latencies.put(group.name(), p99));
            faults.put(group.name(), group.faults().values().stream().reduce(0L, Long::sum));
        }
        family("group_latency_p99_seconds", "The p99 latency of each group so far.", "group", latencies);
        family("group_faults", "The delivery faults of each group so far.", "group", faults);
    }

    private static @Nullable Double seconds(@Nullable Double millis) {
        return millis == null ? null : Math.round(millis * 1e3) / 1e6;
    }

    private void metric(String name, String help, @Nullable Number value) {
        if (value != null) {
            out.append(declare(name, help)).append("{" + labels + "} " + value + "\n");
        }
    }

    private void family(String name, String help, String label, Map<String, ? extends Number> values) {
        String full = declare(name, help);
        values.forEach((key, value) -> out.append(full + "{" + labels + "," + label(label, key) + "} " + value + "\n"));
    }

    /** Returns its full name. */
    private String declare(String name, String help) {
        String full = "pushbench_lab_" + name;
        out.append("# HELP " + full + " " + help + "\n");
        out.append("# TYPE " + full + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
        return full;
    }

    private static String label(String name, String value) {
        return name + "=\"" + Text.printable(value).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }
}
