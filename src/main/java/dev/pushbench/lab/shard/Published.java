package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.PublishOutcome;
import java.util.HashMap;
import java.util.Map;
import org.apiguardian.api.API;

/**
 * What is known of each publisher's messages, by the publisher's number.
 *
 * @param lateness how late those publishers took their messages up, by the index of their group in a mix
 */
@API(status = INTERNAL)
public record Published(Map<Integer, PublishOutcome> outcomes, Map<Integer, Times> lateness) {
    public static final Published NOTHING = new Published(Map.of(), Map.of());

    public Published plus(Published other) {
        Map<Integer, PublishOutcome> both = new HashMap<>(outcomes);
        other.outcomes.forEach((publisher, outcome) -> both.merge(publisher, outcome, PublishOutcome::plus));
        Map<Integer, Times> late = new HashMap<>(lateness);
        other.lateness.forEach((part, times) -> late.merge(part, times, Times::plus));
        return new Published(both, late);
    }

    PublishOutcome of(int publisher) {
        return requireNonNull(outcomes.get(publisher));
    }
}
