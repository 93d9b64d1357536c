package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.Arrays;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Where the messages lie in a piece of a stream that this thread has parsed lately. A broadcast brings the same bytes to one
 * client after another, and comparing them is many times quicker than parsing them. Offsets count from the piece's start.
 */
@API(status = INTERNAL)
public final class ParsedChunk {
    private static final int SMALLEST = 8;
    private static final int LARGEST = 16 << 10;
    private static final int MOST_MESSAGES = 256;

    private final byte[] bytes = new byte[LARGEST];
    private final int[] bounds = new int[2 * MOST_MESSAGES];
    private int length;
    private boolean kept;
    private int messages;
    private int idFrom;
    private int idTo;
    private byte @Nullable [] id;

    /** What an inbox has found in the messages, for the next one. */
    public @Nullable Object findings;

    /** One thread's latest chunks. Each syntax needs its own, since it finds other messages in the same bytes. */
    public static final class Cache {
        /** A read often holds more than one chunk. */
        private final ParsedChunk[] chunks = new ParsedChunk[4];

        private int oldest;

        private Cache() {
            Arrays.setAll(chunks, unused -> new ParsedChunk());
        }

        public static FastThreadLocal<Cache> perThread() {
            return new FastThreadLocal<>() {
                @Override
                protected Cache initialValue() {
                    return new Cache();
                }
            };
        }

        public @Nullable ParsedChunk find(byte[] bytes, int from, int to) {
            for (ParsedChunk chunk : chunks) {
                if (chunk.kept
                        && chunk.length == to - from
                        && Arrays.equals(chunk.bytes, 0, chunk.length, bytes, from, to)) {
                    return chunk;
                }
            }
            return null;
        }

        /** One with no messages yet, which is not found until it is {@linkplain #keep kept}. Null if the size is not worth it. */
        public @Nullable ParsedChunk begin(byte[] bytes, int from, int to) {
            if (to - from < SMALLEST || to - from > LARGEST) {
                return null;
            }
            ParsedChunk chunk = chunks[oldest];
            System.arraycopy(bytes, from, chunk.bytes, 0, to - from);
            chunk.length = to - from;
            chunk.kept = false;
            chunk.messages = 0;
            chunk.findings = null;
            chunk.setId(-1, -1);
            return chunk;
        }

        /** Takes the one that was begun last. */
        public void keep(ParsedChunk chunk) {
            chunk.kept = true;
            oldest = (oldest + 1) % chunks.length;
        }
    }

    private ParsedChunk() {}

    /** Returns false if there is no room. */
    public boolean addMessage(int from, int to) {
        if (messages == MOST_MESSAGES) {
            return false;
        }
        bounds[2 * messages] = from;
        bounds[2 * messages++ + 1] = to;
        return true;
    }

    public void setId(int from, int to) {
        idFrom = from;
        idTo = to;
        id = null;
    }

    /** The last event id in it, if any. Clients may hold on to it, and must not change it. */
    public byte @Nullable [] id() {
        if (id == null && idFrom >= 0) {
            id = Arrays.copyOfRange(bytes, idFrom, idTo);
        }
        return id;
    }

    /** Not to be changed. */
    public byte[] bytes() {
        return bytes;
    }

    /** The bytes are a client's own copy of the chunk, which begins at that offset. */
    public void replay(byte[] own, int offset, MessageListener listener) {
        if (messages > 0 && !listener.messages(this)) {
            for (int i = 0; i < messages; i++) {
                listener.message(own, offset + from(i), offset + to(i));
            }
        }
    }

    public int messages() {
        return messages;
    }

    public int from(int message) {
        return bounds[2 * message];
    }

    public int to(int message) {
        return bounds[2 * message + 1];
    }
}
