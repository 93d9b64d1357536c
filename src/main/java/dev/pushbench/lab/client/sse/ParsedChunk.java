package dev.pushbench.lab.client.sse;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the events lie in a piece of a stream that this thread has parsed lately. A broadcast brings the same bytes to one
 * client after another, and comparing them is many times quicker than parsing them. Offsets count from the piece's start.
 */
final class ParsedChunk {
    private static final int SMALLEST = 8;
    private static final int LARGEST = 16 << 10;
    private static final int MOST_EVENTS = 256;

    /** A read often holds more than one chunk. */
    private static final int KEPT = 4;

    private static final FastThreadLocal<Recent> RECENT = new FastThreadLocal<>() {
        @Override
        protected Recent initialValue() {
            return new Recent();
        }
    };

    private final byte[] bytes = new byte[LARGEST];
    private final int[] dataBounds = new int[2 * MOST_EVENTS];
    private int length = -1;
    private int events;

    /** Those of the last id; negative if there is none. */
    int idFrom;

    int idTo;

    private static final class Recent {
        final ParsedChunk[] chunks = new ParsedChunk[KEPT];
        int oldest;

        Recent() {
            Arrays.setAll(chunks, unused -> new ParsedChunk());
        }
    }

    static boolean isWorthKeeping(int length) {
        return length >= SMALLEST && length <= LARGEST;
    }

    static @Nullable ParsedChunk find(byte[] bytes, int from, int to) {
        for (ParsedChunk chunk : RECENT.get().chunks) {
            if (chunk.length == to - from && Arrays.equals(chunk.bytes, 0, chunk.length, bytes, from, to)) {
                return chunk;
            }
        }
        return null;
    }

    /** An empty one in place of the oldest. It is not found until {@link #keep}. */
    static ParsedChunk begin() {
        Recent recent = RECENT.get();
        ParsedChunk chunk = recent.chunks[recent.oldest];
        chunk.length = -1;
        chunk.events = 0;
        chunk.idFrom = -1;
        return chunk;
    }

    /** Returns false if there is no room. */
    boolean addEvent(int dataFrom, int dataTo) {
        if (events == MOST_EVENTS) {
            return false;
        }
        dataBounds[2 * events] = dataFrom;
        dataBounds[2 * events++ + 1] = dataTo;
        return true;
    }

    void keep(byte[] source, int from, int to) {
        length = to - from;
        System.arraycopy(source, from, bytes, 0, length);
        Recent recent = RECENT.get();
        recent.oldest = (recent.oldest + 1) % KEPT;
    }

    int events() {
        return events;
    }

    int dataFrom(int event) {
        return dataBounds[2 * event];
    }

    int dataTo(int event) {
        return dataBounds[2 * event + 1];
    }
}
