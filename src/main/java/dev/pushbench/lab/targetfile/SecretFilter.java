package dev.pushbench.lab.targetfile;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Recognises the values that servers hand out while a plan runs. A long run has no end of them, so this is a Bloom
 * filter: it has a fixed size, never forgets a value, and beyond some millions of them takes other text for one too. Any
 * thread may use it.
 */
final class SecretFilter {
    private static final int BITS = 1 << 27;
    private static final int PROBES = 6;
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    /** The head of a value is entered too, so that a search soon gives up on other text. */
    private static final int HEAD = 8;

    private final AtomicLongArray bits = new AtomicLongArray(BITS / Long.SIZE);

    /** Replaced, and never changed. */
    private volatile BitSet lengths = new BitSet();

    void add(String value) {
        long hash = FNV_OFFSET;
        for (int length = 1; length <= value.length(); length++) {
            hash = (hash ^ value.charAt(length - 1)) * FNV_PRIME;
            if (length == HEAD) {
                set(~hash);
            }
        }
        set(hash);
        if (!lengths.get(value.length())) {
            addLength(value.length());
        }
    }

    private synchronized void addLength(int length) {
        BitSet more = (BitSet) lengths.clone();
        more.set(length);
        lengths = more;
    }

    /** The length of the longest value that begins there; 0 if none does. */
    int longestAt(String text, int at) {
        BitSet known = lengths;
        int most = Math.min(known.length() - 1, text.length() - at);
        int longest = 0;
        long hash = FNV_OFFSET;
        for (int length = 1; length <= most; length++) {
            hash = (hash ^ text.charAt(at + length - 1)) * FNV_PRIME;
            if (length == HEAD && !has(~hash)) {
                break;
            }
            if (known.get(length) && has(hash)) {
                longest = length;
            }
        }
        return longest;
    }

    private void set(long hash) {
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bit(hash, probe);
            bits.accumulateAndGet(bit / Long.SIZE, 1L << bit, (word, mask) -> word | mask);
        }
    }

    private boolean has(long hash) {
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bit(hash, probe);
            if ((bits.get(bit / Long.SIZE) & (1L << bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    /** The mixing step of SplitMix64. */
    private static int bit(long hash, int probe) {
        long mixed = hash + probe * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return (int) (mixed ^ (mixed >>> 31)) & (BITS - 1);
    }
}
