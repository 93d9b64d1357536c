package dev.pushbench.lab.feed;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.Ranges;
import dev.pushbench.lab.result.Faults;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What any listener has seen of a feed. It numbers each key's events for the ledgers, and knows when each first arrived.
 * Callers must hold its lock.
 */
@API(status = INTERNAL)
public final class FeedIndex {
    private static final int MOST_KEYS = 10_000;

    /** Each listener has a ledger for each key. */
    private static final long MOST_LEDGERS = 1_000_000;

    /** A long watch must not fill the memory. */
    private static final int MOST_REMEMBERED = 200_000;

    /** The number of a key's first event, which leaves as much room below it as above. */
    private static final int MIDDLE = 1 << 30;

    private final boolean bySequence;
    private final long mostKeys;
    private final Map<String, Key> keys = new LinkedHashMap<>();
    private final Map<Identity, Entry> recent = new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Identity, FeedIndex.Entry> eldest) {
            return size() > MOST_REMEMBERED;
        }
    };
    private boolean started;
    private long startNanos;
    private long endNanos;

    private record Identity(String key, long number) {}

    /** An event, with its number in the ledgers of its key. */
    public record Entry(Key key, int number, long firstNanos, boolean beforeLoad) {}

    /** The events that share a key, and so a count. */
    public final class Key {
        private final String name;
        private final long firstSequence;
        private final Ranges seen = new Ranges();
        private final NavigableMap<Integer, Long> noticed = new TreeMap<>();
        private int firstInLoad = Integer.MAX_VALUE;
        private int endOfLoad;
        private int next;

        private Key(String name, long firstSequence) {
            this.name = name;
            this.firstSequence = firstSequence;
        }

        public String name() {
            return name;
        }

        public Ranges seen() {
            return seen;
        }

        /** The lowest number that was new during the load; the largest int if none was. */
        public int firstInLoad() {
            return firstInLoad;
        }

        /** One more than the highest number that anyone saw before the load ended. */
        public int endOfLoad() {
            return endOfLoad;
        }

        /** The server's own number; null if events are known by their content. */
        public @Nullable Long sequence(int number) {
            return bySequence ? firstSequence + (number - MIDDLE) : null;
        }

        /** Keeps the time of an event that came out of turn, beyond the time for which events are remembered. */
        public void notice(int number, long nanoTime) {
            if (noticed.size() < Faults.MOST_LISTED) {
                noticed.putIfAbsent(number, nanoTime);
            }
        }

        /** When the event first arrived, or else when one after it did. */
        public long nanoTime(int number) {
            Long sequence = sequence(number);
            Entry known = sequence == null ? null : recent.get(new Identity(name, sequence));
            Map.Entry<Integer, Long> later = noticed.ceilingEntry(number);
            return known != null ? known.firstNanos : later != null ? later.getValue() : endNanos;
        }
    }

    public FeedIndex(boolean bySequence, long listeners) {
        this.bySequence = bySequence;
        this.mostKeys = Math.min(MOST_KEYS, MOST_LEDGERS / Math.max(1, listeners));
    }

    public boolean bySequence() {
        return bySequence;
    }

    public void scheduleLoad(long startNanos, Duration load) {
        this.started = true;
        this.startNanos = startNanos;
        this.endNanos = startNanos + load.toNanos();
    }

    public long loadEndNanos() {
        return endNanos;
    }

    public Collection<Key> keys() {
        return keys.values();
    }

    /** Throws if the event is beyond what can be audited. */
    public Entry enter(Event event, long nanoTime) {
        Identity identity = new Identity(event.key(), event.number());
        Entry entry = recent.get(identity);
        if (entry == null) {
            Key key = keyOf(event);
            int number = bySequence ? numberOf(event, key) : key.next++;
            entry = new Entry(key, number, nanoTime, !started || nanoTime - startNanos < 0);
            recent.put(identity, entry);
            key.seen.add(number);
            if (!started || nanoTime - endNanos < 0) {
                key.endOfLoad = Math.max(key.endOfLoad, number + 1);
                key.firstInLoad = entry.beforeLoad ? key.firstInLoad : Math.min(key.firstInLoad, number);
            }
        }
        return entry;
    }

    private Key keyOf(Event event) {
        if (keys.size() >= mostKeys && !keys.containsKey(event.key())) {
            throw new LabException(String.format(
                    Locale.ROOT, "the feed has more than the %,d keys that so many clients can follow", mostKeys));
        }
        return keys.computeIfAbsent(event.key(), name -> new Key(name, event.number()));
    }

    private static int numberOf(Event event, Key key) {
        if (Math.abs((double) event.number() - (double) key.firstSequence) >= 1e9) {
            throw new LabException("the sequence " + event.number() + " is more than a billion away from the first, "
                    + key.firstSequence + "; it must count by one");
        }
        return MIDDLE + (int) (event.number() - key.firstSequence);
    }
}
