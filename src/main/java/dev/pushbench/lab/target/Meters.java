package dev.pushbench.lab.target;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of a Prometheus or OpenMetrics endpoint, with each metric summed over its labels. */
public record Meters(Map<String, Double> sums) {
    public static final Meters NONE = new Meters(Map.of());

    /** The key of the one sum that is kept for a label, wherever that label stands among the others. */
    public static final String JVM_HEAP = "jvm_memory_used_bytes{area=\"heap\"";

    private static final String NUMBER = "[-+]?+(?:\\d++(?:\\.\\d*+)?+|\\.\\d++)(?:[eE][-+]?+\\d++)?+";
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"";

    /** A name, any labels and a value. A timestamp and an OpenMetrics exemplar may follow. */
    private static final Pattern SAMPLE = Pattern.compile(
            "\\s*+([a-zA-Z_:][\\w:]*+)(?:\\s*+\\{((?:[^\"}]++|" + QUOTED + ")*+)\\})?+\\s*+(" + NUMBER + ")(?:\\s++"
                    + NUMBER + ")?+(?:\\s++#.*+)?+\\s*+",
            Pattern.DOTALL);

    /** Within a value every quote is escaped, so no value can be taken for this label. */
    private static final Pattern HEAP_LABEL = Pattern.compile("(?:^|,)\\s*+area\\s*+=\\s*+\"heap\"");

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
                    double value = Double.parseDouble(sample.group(3));
                    sums.merge(sample.group(1), value, Double::sum);
                    if (sample.group(1).equals("jvm_memory_used_bytes")
                            && sample.group(2) != null
                            && HEAP_LABEL.matcher(sample.group(2)).find()) {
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
