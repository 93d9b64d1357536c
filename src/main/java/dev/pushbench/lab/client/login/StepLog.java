package dev.pushbench.lab.client.login;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.targetfile.BeforeStep;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apiguardian.api.API;

/** How long each {@code before} step took the clients of one shard, and how often it failed. Any thread may use it. */
@API(status = INTERNAL)
public final class StepLog {
    private final Map<String, Histogram> micros = new LinkedHashMap<>();
    private final Map<String, Long> failures = new HashMap<>();

    /** The times are those of the requests that succeeded. */
    public record Entry(String name, Histogram micros, long failed) {}

    StepLog(List<BeforeStep> steps) {
        steps.forEach(step -> micros.put(step.name(), new Histogram(3)));
    }

    synchronized void succeeded(BeforeStep step, long nanos) {
        requireNonNull(micros.get(step.name())).recordValue(nanos / 1000);
    }

    synchronized void failed(BeforeStep step) {
        failures.merge(step.name(), 1L, Long::sum);
    }

    /** In the order of the steps. */
    public synchronized List<Entry> entries() {
        return micros.entrySet().stream()
                .map(step -> new Entry(step.getKey(), step.getValue().copy(), failures.getOrDefault(step.getKey(), 0L)))
                .toList();
    }
}
