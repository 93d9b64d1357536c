package dev.pushbench.lab.shard;

import dev.pushbench.lab.measure.Payloads;
import io.netty.util.concurrent.FastThreadLocal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What this thread's recent scans of short messages found. A broadcast brings the same bytes to one client after another, and
 * comparing them all is quicker than finding and checking their stamp again.
 */
final class ScanCache {
    private static final int SHORTEST = 2 * Long.BYTES;
    private static final int LONGEST = 512;
    private static final int SLOT_BITS = 9;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final FastThreadLocal<ScanCache> CACHES = new FastThreadLocal<>() {
        @Override
        protected ScanCache initialValue() {
            return new ScanCache();
        }
    };

    private final Entry[] entries = new Entry[1 << SLOT_BITS];

    private ScanCache() {
        Arrays.setAll(entries, unused -> new Entry());
    }

    static ScanCache ofThisThread() {
        return CACHES.get();
    }

    /** Does what {@link Payloads#scan} does. */
    int scan(Payloads payloads, byte[] bytes, int from, int to, Payloads.Finder finder) {
        int length = to - from;
        if (length < SHORTEST || length > LONGEST) {
            return payloads.scan(bytes, from, to, finder);
        }
        // An envelope is at the ends, so it is the middle that tells messages apart.
        long middle = (long) WORDS.get(bytes, from + length / 2);
        Entry entry = entries[(int) ((middle * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS))];
        if (!entry.holds(payloads, bytes, from, to)) {
            entry.replace(payloads, bytes, from, to);
        }
        if (entry.stamps != 1) {
            return payloads.scan(bytes, from, to, finder);
        }
        finder.found(entry.publisher, entry.sequence, entry.intact);
        return 1;
    }

    private static final class Entry implements Payloads.Finder {
        private @Nullable Payloads payloads;
        private byte[] copy = {};
        private int length;
        private int stamps;
        private int publisher;
        private int sequence;
        private boolean intact;

        boolean holds(Payloads wanted, byte[] bytes, int from, int to) {
            return payloads == wanted && Arrays.equals(copy, 0, length, bytes, from, to);
        }

        void replace(Payloads scanner, byte[] bytes, int from, int to) {
            payloads = scanner;
            length = to - from;
            if (copy.length < length) {
                copy = new byte[length];
            }
            System.arraycopy(bytes, from, copy, 0, length);
            stamps = scanner.scan(copy, 0, length, this);
        }

        @Override
        public void found(int publisher, int sequence, boolean intact) {
            this.publisher = publisher;
            this.sequence = sequence;
            this.intact = intact;
        }
    }
}
