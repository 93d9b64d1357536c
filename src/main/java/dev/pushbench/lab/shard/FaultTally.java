package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The faults that one or more shards found.
 *
 * @param lostForEveryone sequence numbers, by topic and publisher
 */
@API(status = INTERNAL)
public record FaultTally(
        long total,
        long nearReconnect,
        Map<String, Ranges> lostForEveryone,
        Map<String, Ranges> lostForSome,
        List<FaultyDelivery> first) {
    static final Comparator<FaultyDelivery> EARLIEST_FIRST = Comparator.comparing(FaultyDelivery::time)
            .thenComparingInt(FaultyDelivery::client)
            .thenComparing(FaultyDelivery::fault);

    /** Null if there were none. */
    public @Nullable Faults summary(int mostListed) {
        return total == 0
                ? null
                : new Faults(
                        total,
                        nearReconnect,
                        count(lostForEveryone),
                        count(lostForSome),
                        first.stream().limit(mostListed).toList());
    }

    private static long count(Map<String, Ranges> messages) {
        return messages.values().stream().mapToLong(Ranges::size).sum();
    }

    FaultTally plus(FaultTally other) {
        return new FaultTally(
                total + other.total,
                nearReconnect + other.nearReconnect,
                union(lostForEveryone, other.lostForEveryone),
                union(lostForSome, other.lostForSome),
                Stream.concat(first.stream(), other.first.stream())
                        .sorted(EARLIEST_FIRST)
                        .limit(Faults.MOST_LISTED)
                        .toList());
    }

    private static Map<String, Ranges> union(Map<String, Ranges> one, Map<String, Ranges> other) {
        Map<String, Ranges> both = new HashMap<>(one);
        other.forEach((series, messages) -> both.merge(series, messages, Ranges::plus));
        return both;
    }
}
