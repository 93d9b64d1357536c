package dev.pushbench.gatling;

import static io.gatling.javaapi.core.CoreDsl.details;
import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.result.Latency;
import io.gatling.javaapi.core.Assertion;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/**
 * The figures of a simulation's latency that can be asserted on, each rounded to whole milliseconds. Gatling only estimates
 * a percentile, so each is worked out from the audit's histogram and handed over as a single value.
 */
public final class LatencyAssertions {
    private final String entry;
    private final Map<String, ToDoubleFunction<Histogram>> wanted = new ConcurrentHashMap<>();

    LatencyAssertions(String entry) {
        this.entry = entry;
    }

    /** Such as 99 or 99.9. */
    public Assertion.WithPathAndTarget<Integer> percentile(double percent) {
        if (!(percent > 0 && percent <= 100)) {
            throw new IllegalArgumentException("percentile(" + percent + "): use a number above 0, and at most 100");
        }
        return figure(
                "p" + BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString(),
                micros -> requireNonNull(Latency.percentile(micros, 0, percent)));
    }

    /** The mean. */
    public Assertion.WithPathAndTarget<Integer> mean() {
        return figure("mean", micros -> micros.getMean() / 1000);
    }

    /** The longest. */
    public Assertion.WithPathAndTarget<Integer> max() {
        return figure("max", micros -> micros.getMaxValue() / 1000.0);
    }

    private Assertion.WithPathAndTarget<Integer> figure(String name, ToDoubleFunction<Histogram> millis) {
        wanted.put(entry + " " + name, millis);
        return details(entry + " " + name).responseTime().max();
    }

    void enter(Latency latency, Step.Log log) {
        Histogram micros = latency.decode();
        wanted.forEach((name, millis) -> log.addApart(name, (int) Math.round(millis.applyAsDouble(micros)), false));
    }
}
