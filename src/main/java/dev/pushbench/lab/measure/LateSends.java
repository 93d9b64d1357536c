package dev.pushbench.lab.measure;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** When the generator took up the messages of one publisher that it was late for. One thread writes; any may read. */
@API(status = INTERNAL)
public final class LateSends {
    /** Timers are rarely more exact, and a note for every message would cost more than it tells. */
    private static final long LEAST_NANOS = 2_000_000;

    private static final int MOST_KEPT = 4096;

    /** A publisher that is late this often has its recent messages indexed, since each subscriber asks for each. */
    private static final int OFTEN = 8;

    private static final int INDEXED = 1024;

    private volatile @Nullable Batch @Nullable [] recent;
    private volatile @Nullable Batch latest;
    private volatile @Nullable ConcurrentSkipListMap<Integer, Batch> earlier;
    private int kept;

    private record Batch(int first, int last, long takenUpNanos) {}

    /** Notes that these messages were taken up together, the first of them so late. */
    public void add(int first, int last, long takenUpNanos, long lateNanos) {
        if (lateNanos < LEAST_NANOS) {
            return;
        }
        Batch previous = latest;
        if (previous != null) {
            ConcurrentSkipListMap<Integer, Batch> batches = earlier;
            if (batches == null) {
                batches = new ConcurrentSkipListMap<>();
                earlier = batches;
            }
            batches.put(previous.first, previous);
            if (kept == MOST_KEPT) {
                batches.pollFirstEntry();
            } else {
                kept++;
            }
        }
        Batch batch = new Batch(first, last, takenUpNanos);
        @Nullable Batch[] index = recent;
        if (index != null) {
            enter(batch, index);
        } else if (kept == OFTEN) {
            @Nullable Batch[] made = new Batch[INDEXED];
            requireNonNull(earlier).values().forEach(each -> enter(each, made));
            enter(batch, made);
            recent = made;
        }
        latest = batch;
    }

    private static void enter(Batch batch, @Nullable Batch[] index) {
        for (int sequence = Math.max(batch.first, batch.last - INDEXED + 1); sequence <= batch.last; sequence++) {
            index[sequence & (INDEXED - 1)] = batch;
        }
    }

    /** When the message was taken up; its due time unless that was late. */
    public long takenUpAt(int sequence, long dueNanos) {
        Batch batch = latest;
        if (batch != null && sequence < batch.first) {
            batch = atOrBefore(sequence);
        }
        return batch != null && sequence <= batch.last && batch.takenUpNanos - dueNanos > 0
                ? batch.takenUpNanos
                : dueNanos;
    }

    private @Nullable Batch atOrBefore(int sequence) {
        @Nullable Batch[] index = recent;
        if (index != null) {
            Batch batch = index[sequence & (INDEXED - 1)];
            // Only a later batch can have taken the place of this message's.
            if (batch == null || batch.first <= sequence) {
                return batch;
            }
        }
        ConcurrentSkipListMap<Integer, Batch> batches = earlier;
        Map.Entry<Integer, Batch> entry = batches == null ? null : batches.floorEntry(sequence);
        return entry == null ? null : entry.getValue();
    }
}
