package dev.pushbench.lab.target;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of a Prometheus endpoint, with each metric summed over its labels. */
public record Meters(Map<String, Double> sums) {
    public static final Meters NONE = new Meters(Map.of());

    /** The one sum that is kept for a label. */
    public static final String JVM_HEAP = "jvm_memory_used_bytes{area=\"heap\"";

    private static final Pattern SAMPLE = Pattern.compile(
            "([a-zA-Z_:][\\w:]*)(?:\\{.*\\})?\\s+([-+]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][-+]?\\d+)?)(?:\\s+-?\\d+)?\\s*");

    /** A number too large for a double counts as not measured. */
    public Meters {
        sums = new HashMap<>(sums);
        sums.values().removeIf(sum -> !Double.isFinite(sum));
    }

    static Meters parse(String exposition) {
        Map<String, Double> sums = new HashMap<>();
        exposition
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(SAMPLE::matcher)
                .filter(Matcher::matches)
                .forEach(sample -> {
                    double value = Double.parseDouble(sample.group(2));
                    sums.merge(sample.group(1), value, Double::sum);
                    if (sample.group().startsWith(JVM_HEAP)) {
                        sums.merge(JVM_HEAP, value, Double::sum);
                    }
                });
        return new Meters(sums);
    }

    public @Nullable Double get(String name) {
        return sums.get(name);
    }

    /** How much a counter grew since an earlier reading; null if either lacks it or it was reset. */
    public @Nullable Double since(Meters earlier, String name) {
        Double now = get(name);
        Double before = earlier.get(name);
        return now == null || before == null || now < before ? null : now - before;
    }
}
