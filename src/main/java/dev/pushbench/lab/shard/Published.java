package dev.pushbench.lab.shard;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.PublishOutcome;
import java.util.HashMap;
import java.util.Map;
import org.apiguardian.api.API;

/** What is known of each publisher's messages, by the publisher's number. */
@API(status = INTERNAL)
public record Published(Map<Integer, PublishOutcome> outcomes) {
    public Published plus(Published other) {
        Map<Integer, PublishOutcome> both = new HashMap<>(outcomes);
        other.outcomes.forEach((publisher, outcome) -> both.merge(publisher, outcome, PublishOutcome::plus));
        return new Published(both);
    }

    PublishOutcome of(int publisher) {
        return requireNonNull(outcomes.get(publisher));
    }
}
