package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Fault;
import dev.pushbench.lab.result.Faults;
import dev.pushbench.lab.result.FaultyDelivery;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Counts a shard's faults, and keeps the earliest. Any thread may use it. */
final class FaultLog {
    private final PriorityQueue<FaultyDelivery> earliest = new PriorityQueue<>(FaultTally.EARLIEST_FIRST.reversed());
    private final LostMessages.Counter lostForEveryone = new LostMessages.Counter();
    private final LostMessages.Counter lostForSome = new LostMessages.Counter();
    private long originNanos = System.nanoTime();
    private Instant origin = Instant.now();
    private long total;
    private long nearReconnect;

    /** The numbered messages of one publisher on one topic. */
    interface Series {
        String topic();

        String publisher();

        /** Whether another shard may lose the same messages. */
        default boolean isShared() {
            return false;
        }

        /** Those that reached any subscriber. */
        Ranges seen();

        /** On the {@link System#nanoTime} clock. It should not fall as the number rises. */
        long nanoTime(int number);

        @Nullable
        Long sequence(int number);

        @Nullable
        String stamp(int number);
    }

    /** Takes the time of day at a moment, for a machine whose own may be off. */
    synchronized void setClock(Instant time, long nanoTime) {
        origin = time;
        originNanos = nanoTime;
    }

    /** Enters one client's faults of one kind, given which messages of the series were near its reconnects. */
    synchronized void add(Fault fault, int client, Series series, Ranges messages, Ranges near) {
        total += messages.size();
        nearReconnect += messages.intersect(near).size();
        if (fault == Fault.LOST) {
            lostForEveryone.add(series, messages.minus(series.seen()));
            lostForSome.add(series, messages.intersect(series.seen()));
        }
        messages.forEachWhile(number -> keep(new FaultyDelivery(
                fault.label(),
                client,
                series.topic(),
                series.publisher(),
                series.sequence(number),
                series.stamp(number),
                timeOf(series.nanoTime(number)),
                fault == Fault.LOST ? !series.seen().contains(number) : null,
                near.contains(number))));
    }

    /** Enters a message that has just come to a subscriber of another topic. */
    synchronized void addMisrouted(
            int client, String topic, String publisher, int sequence, String stamp, boolean near) {
        total++;
        nearReconnect += near ? 1 : 0;
        keep(new FaultyDelivery(
                Fault.MISROUTED.label(),
                client,
                topic,
                publisher,
                (long) sequence,
                stamp,
                timeOf(System.nanoTime()),
                null,
                near));
    }

    private Instant timeOf(long nanoTime) {
        return origin.plusNanos(nanoTime - originNanos).truncatedTo(ChronoUnit.MILLIS);
    }

    /** Returns false if it is too late to be among the earliest. */
    private boolean keep(FaultyDelivery fault) {
        if (earliest.size() == Faults.MOST_LISTED) {
            if (FaultTally.EARLIEST_FIRST.compare(fault, earliest.element()) >= 0) {
                return false;
            }
            earliest.remove();
        }
        return earliest.add(fault);
    }

    synchronized FaultTally tally() {
        return new FaultTally(
                total,
                nearReconnect,
                lostForEveryone.total(),
                lostForSome.total(),
                earliest.stream().sorted(FaultTally.EARLIEST_FIRST).toList());
    }
}
