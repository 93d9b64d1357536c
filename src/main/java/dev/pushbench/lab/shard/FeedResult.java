package dev.pushbench.lab.shard;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.FeedSummary;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What listening to a feed gave, beyond the counts of delivery.
 *
 * @param spread from an event's first arrival anywhere until each arrival
 * @param netSpread the same less the generator's own delay
 * @param trouble what kept the feed, or part of it, from being audited
 */
@API(status = INTERNAL)
public record FeedResult(
        FeedSummary summary,
        Times spread,
        Times netSpread,
        @Nullable String trouble) {}
