package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** The faults that one or more shards found. */
@API(status = INTERNAL)
public record FaultTally(
        long total,
        long nearReconnect,
        LostMessages lostForEveryone,
        LostMessages lostForSome,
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
                        lostForEveryone.count(),
                        lostForSome.count(),
                        first.stream().limit(mostListed).toList());
    }

    FaultTally plus(FaultTally other) {
        return new FaultTally(
                total + other.total,
                nearReconnect + other.nearReconnect,
                lostForEveryone.plus(other.lostForEveryone),
                lostForSome.plus(other.lostForSome),
                Stream.concat(first.stream(), other.first.stream())
                        .sorted(EARLIEST_FIRST)
                        .limit(Faults.MOST_LISTED)
                        .toList());
    }
}
