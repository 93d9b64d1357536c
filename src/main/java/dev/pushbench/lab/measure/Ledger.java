package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.Delivery;
import dev.pushbench.lab.result.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What one subscriber has seen of each publisher on its topic: a high-water mark, and ranges for the exceptions.
 * Publishers count from 0. It may start late and end early; see {@link #oweOnly}. One thread at a time may use it.
 */
public final class Ledger {
    /** The count of a gap notice that gives none. */
    public static final long UNCOUNTED = -1;

    /** A client sends one message again no more often than this. */
    private static final int MOST_EXCUSED_COPIES = 8;

    private int[] next;

    /** By publisher, if the subscriber was not there throughout. */
    private @Nullable Ranges @Nullable [] owed;

    private final Map<Integer, Anomalies> anomalies = new HashMap<>();

    /** Publishers not heard from since a gap notice, whose next hole that notice explains. */
    private final BitSet behindGap = new BitSet(0);

    private @Nullable RunningFaults running;

    /** By publisher, the first message that it saw, if it joined late. What came before is no hole. */
    private int @Nullable [] joinedAt;

    private long announcedAtMost;
    private long received;
    private long duplicated;
    private long reordered;
    private long corrupted;
    private long misrouted;

    /** The first of the copies holds the messages that came twice or more, the second those that came thrice, and so on. */
    private record Anomalies(
            Ranges missing, Ranges announced, Ranges reordered, Ranges corrupted, List<Ranges> copies) {}

    /** Told which of a publisher's messages have a fault. */
    public interface FaultVisitor {
        void visit(Fault fault, int publisher, Ranges messages);
    }

    public Ledger(int publishers) {
        next = new int[publishers];
    }

    /** Makes room for so many publishers in all. Only before {@link #oweOnly}, and not with {@link #countInto}. */
    @API(status = INTERNAL)
    public void widen(int publishers) {
        next = Arrays.copyOf(next, publishers);
    }

    /** Has it also count each fault there, as it shows. Call it before the first arrival. */
    @API(status = INTERNAL)
    public void countInto(RunningFaults running, boolean joinsLate) {
        this.running = running;
        this.joinedAt = joinsLate ? new int[next.length] : null;
    }

    private void count(Fault fault, long more) {
        if (running != null) {
            running.add(fault, more);
        }
    }

    /** Brings what an arrival needs into the processor's cache. The result means nothing. */
    @API(status = INTERNAL)
    public int prefetch() {
        return next.length + (int) announcedAtMost;
    }

    /** Returns whether this is the message's first arrival. */
    public boolean arrive(int publisher, int sequence, boolean intact) {
        if (!intact) {
            corrupted++;
            count(Fault.CORRUPTED, 1);
            anomaliesOf(publisher).corrupted.add(sequence);
        }
        if (sequence != next[publisher] || announcedAtMost > 0) {
            return arriveIrregularly(publisher, sequence);
        }
        next[publisher]++;
        received++;
        return true;
    }

    /** Takes intact messages from one number up to another if they are just those that come next, and says whether it did. */
    @API(status = INTERNAL)
    public boolean arriveInOrder(int publisher, int from, int to) {
        if (from != next[publisher] || announcedAtMost > 0) {
            return false;
        }
        next[publisher] = to;
        received += to - from;
        return true;
    }

    private boolean arriveIrregularly(int publisher, int sequence) {
        if (sequence >= next[publisher]) {
            if (sequence > next[publisher]) {
                Anomalies own = anomaliesOf(publisher);
                own.missing.add(next[publisher], sequence);
                if (joinedAt != null && next[publisher] == 0) {
                    joinedAt[publisher] = sequence;
                } else {
                    count(Fault.LOST, (long) sequence - next[publisher]);
                }
                if (behindGap.get(publisher)) {
                    own.announced.add(next[publisher], sequence);
                }
            }
            behindGap.clear(publisher);
            next[publisher] = sequence + 1;
        } else if (anomalies.containsKey(publisher)
                && anomalies.get(publisher).missing.remove(sequence)) {
            reordered++;
            count(Fault.REORDERED, 1);
            if (joinedAt == null || sequence > joinedAt[publisher]) {
                count(Fault.LOST, -1);
            }
            anomaliesOf(publisher).reordered.add(sequence);
        } else {
            duplicated++;
            count(Fault.DUPLICATED, 1);
            noteCopy(anomaliesOf(publisher).copies, sequence);
            return false;
        }
        received++;
        return true;
    }

    private Anomalies anomaliesOf(int publisher) {
        return anomalies.computeIfAbsent(
                publisher,
                unused -> new Anomalies(new Ranges(), new Ranges(), new Ranges(), new Ranges(), new ArrayList<>(0)));
    }

    private static void noteCopy(List<Ranges> copies, int sequence) {
        for (Ranges layer : copies) {
            if (!layer.contains(sequence)) {
                layer.add(sequence);
                return;
            }
        }
        if (copies.size() < MOST_EXCUSED_COPIES) {
            copies.add(Ranges.of(sequence, sequence + 1));
        }
    }

    /** Takes the copies of messages that the lab itself sent again off the duplicates. It is told them by publisher. */
    public void excuseCopies(IntFunction<Ranges> resent) {
        anomalies.forEach((publisher, own) -> own.copies.replaceAll(layer -> {
            Ranges theServers = layer.minus(resent.apply(publisher));
            duplicated -= layer.size() - theServers.size();
            return theServers;
        }));
    }

    /** Of this publisher's messages, only those from one number up to another must come. Others may, and then count. */
    public void oweOnly(int publisher, int from, int to) {
        if (owed == null) {
            owed = new Ranges[next.length];
        }
        owed[publisher] = Ranges.of(from, to);
    }

    /** How many of these messages, listed by publisher, fall within what it is owed. */
    public long countOwed(List<Ranges> messages) {
        long count = 0;
        for (int publisher = 0; publisher < next.length; publisher++) {
            Ranges window = owed == null ? null : owed[publisher];
            count += (window == null
                            ? messages.get(publisher)
                            : messages.get(publisher).intersect(window))
                    .size();
        }
        return count;
    }

    /** Of one publisher's messages, those that it is owed and has not seen. */
    public Ranges lacking(int publisher, Ranges messages) {
        return due(publisher, messages).minus(seen(publisher));
    }

    /** One more than the highest sequence number seen. */
    public int reached(int publisher) {
        return next[publisher];
    }

    public boolean has(int publisher, int sequence) {
        Anomalies own = anomalies.get(publisher);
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
        count(Fault.MISROUTED, 1);
    }

    /** Lists all but the misrouted messages, given what {@link #audit} was given. */
    public void visitFaults(List<Ranges> expected, FaultVisitor visitor) {
        for (int publisher = 0; publisher < next.length; publisher++) {
            Map<Fault, Ranges> faults = new EnumMap<>(Fault.class);
            faults.put(Fault.LOST, lacking(publisher, expected.get(publisher)));
            Anomalies own = anomalies.get(publisher);
            if (own != null) {
                faults.put(Fault.DUPLICATED, own.copies.isEmpty() ? new Ranges() : own.copies.get(0));
                faults.put(Fault.REORDERED, own.reordered);
                faults.put(Fault.CORRUPTED, own.corrupted);
            }
            for (Map.Entry<Fault, Ranges> entry : faults.entrySet()) {
                if (!entry.getValue().isEmpty()) {
                    visitor.visit(entry.getKey(), publisher, entry.getValue());
                }
            }
        }
    }

    private Ranges due(int publisher, Ranges expected) {
        Ranges window = owed == null ? null : owed[publisher];
        return window == null ? expected : expected.intersect(window).plus(seen(publisher));
    }

    public Ranges seen(int publisher) {
        Anomalies own = anomalies.get(publisher);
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
            Ranges due = due(publisher, expected.get(publisher));
            total += due.size();
            if (behindGap.get(publisher)) {
                announced += due.countFrom(next[publisher]);
            } else {
                pending += due.countFrom(next[publisher]);
            }
            Anomalies own = anomalies.isEmpty() ? null : anomalies.get(publisher);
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
