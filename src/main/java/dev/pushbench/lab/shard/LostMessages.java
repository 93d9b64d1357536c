package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Ranges;
import java.util.HashMap;
import java.util.Map;
import org.apiguardian.api.API;

/**
 * Messages that were lost, each counted once however many clients lost it.
 *
 * @param unshared how many there were on topics that only one shard uses
 * @param shared the sequence numbers of the others, by topic and publisher
 */
@API(status = INTERNAL)
public record LostMessages(long unshared, Map<String, Ranges> shared) {
    long count() {
        return unshared + count(shared);
    }

    private static long count(Map<String, Ranges> messages) {
        return messages.values().stream().mapToLong(Ranges::size).sum();
    }

    LostMessages plus(LostMessages other) {
        Map<String, Ranges> both = new HashMap<>(shared);
        other.shared.forEach((series, messages) -> both.merge(series, messages, Ranges::plus));
        return new LostMessages(unshared + other.unshared, both);
    }

    static final class Counter {
        private final Map<String, Ranges> unshared = new HashMap<>();
        private final Map<String, Ranges> shared = new HashMap<>();

        void add(FaultLog.Series series, Ranges messages) {
            (series.isShared() ? shared : unshared)
                    .merge(series.topic() + " " + series.publisher(), messages, Ranges::plus);
        }

        LostMessages total() {
            return new LostMessages(count(unshared), Map.copyOf(shared));
        }
    }
}
