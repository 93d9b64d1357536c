package dev.pushbench.lab.analysis;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.plan.LimitTraits;
import dev.pushbench.lab.result.Latency;
import dev.pushbench.lab.result.RunResult;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Offers every listed {@link Metric} to objectives, under a name that follows from its key. */
@API(status = INTERNAL)
public final class LimitedMetrics implements LimitTraits {
    private static final Pattern UNIT = Pattern.compile("_(ms|us|cores|mb|per_s|mbit_s|percent)(?=_|$)");
    private static final Pattern STATISTIC = Pattern.compile("_p\\d+$");

    @Override
    public List<Figure> figures() {
        return limitable()
                .map(metric -> new Figure(
                        name(metric), metric.unit().symbol(), metric.isHigherBetter(), metric.source() != null))
                .distinct()
                .toList();
    }

    /** A limit's figure in a run; null if the run lacks it. That of a timing is infinite if it falls among the missing. */
    static @Nullable Double measure(String figure, RunResult run) {
        return limitable()
                .filter(metric -> figure.split("\\.", 2)[0].equals(name(metric)))
                .findFirst()
                .map(metric -> {
                    Function<RunResult, @Nullable Latency> source = metric.source();
                    return source == null
                            ? metric.of(run)
                            : Distribution.of(List.of(run), source).statistic(statistic(figure));
                })
                .orElse(null);
    }

    /** The {@code p99.9} of {@code connect.p99.9}. */
    static String statistic(String figure) {
        return figure.substring(figure.indexOf('.') + 1);
    }

    /** Delivery latency goes by its statistic alone, and faults have their allowances. */
    private static Stream<Metric> limitable() {
        return Metric.ALL.stream().filter(metric -> !metric.isFault() && !metric.isDeliveryLatency());
    }

    private static String name(Metric metric) {
        return STATISTIC
                .matcher(UNIT.matcher(metric.key()).replaceAll(""))
                .replaceAll("")
                .replace('_', '-');
    }
}
