package dev.pushbench.lab.plan;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;

/**
 * The figures that an objective may limit, beside the latency of deliveries. They are declared with the metrics, in a
 * later stage, and found here through {@code META-INF/services}.
 */
@API(status = INTERNAL)
public interface LimitTraits {
    /**
     * A figure by its name in an objective.
     *
     * @param unit its symbol
     * @param isTiming whether it is a distribution, whose statistic follows the name after a dot
     */
    record Figure(String name, String unit, boolean higherIsBetter, boolean isTiming) {}

    List<Figure> figures();
}
