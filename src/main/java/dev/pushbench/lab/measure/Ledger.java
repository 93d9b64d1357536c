package dev.pushbench.lab.measure;

import dev.pushbench.lab.result.Delivery;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one subscriber has seen of each publisher on its topic: a high-water mark, and ranges for the exceptions.
 * Publishers count from 0. One thread at a time may use it.
 */
public final class Ledger {
    /** The count of a gap notice that gives none. */
    public static final long UNCOUNTED = -1;

    private final int[] next;
    private final Map<Integer, Holes> holes = new HashMap<>();

    /** Publishers not heard from since a gap notice, whose next hole that notice explains. */
    private final BitSet behindGap = new BitSet(0);

    private long announcedAtMost;
    private long received;
    private long duplicated;
    private long reordered;
    private long corrupted;
    private long misrouted;

    private record Holes(Ranges missing, Ranges announced) {}

    public Ledger(int publishers) {
        next = new int[publishers];
    }

    /** Returns whether this is the message's first arrival. */
    public boolean arrive(int publisher, int sequence, boolean intact) {
        if (!intact) {
            corrupted++;
        }
        if (sequence != next[publisher] || announcedAtMost > 0) {
            return arriveIrregularly(publisher, sequence);
        }
        next[publisher]++;
        received++;
        return true;
    }

    private boolean arriveIrregularly(int publisher, int sequence) {
        if (sequence >= next[publisher]) {
            if (sequence > next[publisher]) {
                Holes own = holes.computeIfAbsent(publisher, unused -> new Holes(new Ranges(), new Ranges()));
                own.missing.add(next[publisher], sequence);
                if (behindGap.get(publisher)) {
                    own.announced.add(next[publisher], sequence);
                }
            }
            behindGap.clear(publisher);
            next[publisher] = sequence + 1;
        } else if (holes.containsKey(publisher) && holes.get(publisher).missing.remove(sequence)) {
            reordered++;
        } else {
            duplicated++;
            return false;
        }
        received++;
        return true;
    }

    /** One more than the highest sequence number seen. */
    public int reached(int publisher) {
        return next[publisher];
    }

    public boolean has(int publisher, int sequence) {
        Holes own = holes.get(publisher);
        return sequence < next[publisher] && (own == null || !own.missing.contains(sequence));
    }

    /** Notes a gap notice, which explains at most as many losses as it counts. */
    public void announceGap(long missed) {
        behindGap.set(0, next.length);
        long unlimited = Long.MAX_VALUE / 2;
        announcedAtMost = Math.min(unlimited, announcedAtMost + (missed < 0 ? unlimited : Math.min(missed, unlimited)));
    }

    public void countMisrouted() {
        misrouted++;
    }

    Ranges seen(int publisher) {
        Holes own = holes.get(publisher);
        Ranges upToMark = Ranges.of(0, next[publisher]);
        return own == null ? upToMark : upToMark.minus(own.missing);
    }

    /** Settles the ledger against what each publisher's messages should have been, which includes all it saw. */
    public Delivery audit(List<Ranges> expected) {
        long total = 0;
        long skipped = 0;
        long announced = 0;
        long pending = 0;
        for (int publisher = 0; publisher < next.length; publisher++) {
            Ranges due = expected.get(publisher);
            total += due.size();
            if (behindGap.get(publisher)) {
                announced += due.countFrom(next[publisher]);
            } else {
                pending += due.countFrom(next[publisher]);
            }
            Holes own = holes.isEmpty() ? null : holes.get(publisher);
            if (own != null) {
                Ranges lost = own.missing.intersect(due);
                long silent = lost.minus(own.announced).size();
                skipped += silent;
                announced += lost.size() - silent;
            }
        }
        long unexplained = Math.max(0, announced - announcedAtMost);
        return new Delivery(
                total,
                received,
                skipped + announced + pending,
                duplicated,
                reordered,
                corrupted,
                misrouted,
                skipped + unexplained,
                announced - unexplained,
                pending);
    }
}
