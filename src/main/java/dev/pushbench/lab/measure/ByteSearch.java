package dev.pushbench.lab.measure;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apiguardian.api.API;

/** Looks through bytes eight at a time. */
public final class ByteSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ByteSearch() {}

    /** The first place of either ASCII character, or {@code to}. */
    public static int either(byte[] bytes, int from, int to, char one, char other) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long hits = bytesBelow(word ^ (one * ONES), 1) | bytesBelow(word ^ (other * ONES), 1);
            if (hits != 0) {
                return at + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != one && bytes[at] != other) {
            at++;
        }
        return at;
    }

    /** The first place of a line feed or a carriage return, or {@code to}. */
    @API(status = INTERNAL)
    public static int lineEnd(byte[] bytes, int from, int to) {
        if (from < to && bytes[from] == '\n') {
            return from;
        }
        int at = from;
        // Text seldom has other control characters, and one test finds them all.
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long controls = bytesBelow((long) WORDS.get(bytes, at), '\r' + 1);
            if (controls != 0) {
                at += Long.numberOfTrailingZeros(controls) / Byte.SIZE;
                if (bytes[at] == '\n') {
                    return at;
                }
                break;
            }
        }
        return either(bytes, at, to, '\n', '\r');
    }

    /** Marks the lowest such byte truly; those above it may be marked falsely. */
    private static long bytesBelow(long word, int bound) {
        return (word - bound * ONES) & ~word & HIGH_BITS;
    }
}
