package dev.pushbench.lab.client.poll;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pushbench.lab.measure.ByteSearch;
import io.netty.util.AsciiString;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A whole HTTP/1.1 response with status 200 and a stated length, read where it lies.
 *
 * @param bodyFrom where the head ends
 */
@SuppressWarnings("ArrayRecordComponent") // A view of a thread's buffer, which is never compared.
record PlainReply(byte[] bytes, int bodyFrom, int to) {
    private static final byte[] START = "HTTP/1.1 200 ".getBytes(US_ASCII);
    private static final int LONGEST_HEAD = 4096;
    private static final int MOST_DIGITS = 8;

    /** Null if the bytes are anything else, or hold anything that would change the connection, the cookies or the body. */
    static @Nullable PlainReply parse(byte[] bytes, int to) {
        if (to < START.length || !Arrays.equals(bytes, 0, START.length, START, 0, START.length)) {
            return null;
        }
        int length = -1;
        int limit = Math.min(to, LONGEST_HEAD);
        for (int line = 0, end; (end = ByteSearch.either(bytes, line, limit, '\r', '\n')) < limit - 1; line = end + 2) {
            if (bytes[end] != '\r' || bytes[end + 1] != '\n') {
                return null;
            }
            if (end == line) {
                return length == to - (end + 2) ? new PlainReply(bytes, end + 2, to) : null;
            }
            if (is("content-length", bytes, line, end)) {
                if (length >= 0 || (length = number(bytes, line + "content-length:".length(), end)) < 0) {
                    return null;
                }
            } else if (line > 0 && !isHarmless(bytes, line, end)) {
                return null;
            }
        }
        return null;
    }

    private static boolean isHarmless(byte[] bytes, int line, int end) {
        int colon = line;
        while (colon < end && (isLetterOrDigit(bytes[colon]) || bytes[colon] == '-')) {
            colon++;
        }
        if (colon == line || bytes[colon] != ':') {
            return false;
        }
        if (is("connection", bytes, line, end)) {
            return value(bytes, colon + 1, end).equalsIgnoreCase("keep-alive");
        }
        return !is("set-cookie", bytes, line, end)
                && !is("content-encoding", bytes, line, end)
                && !is("transfer-encoding", bytes, line, end);
    }

    private static boolean isLetterOrDigit(byte single) {
        return ((single | 0x20) >= 'a' && (single | 0x20) <= 'z') || (single >= '0' && single <= '9');
    }

    /** Whether the line is the header of that name. */
    private static boolean is(String name, byte[] bytes, int line, int end) {
        if (end - line <= name.length() || bytes[line + name.length()] != ':') {
            return false;
        }
        for (int i = 0; i < name.length(); i++) {
            if (AsciiString.toLowerCase((char) bytes[line + i]) != AsciiString.toLowerCase(name.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static int number(byte[] bytes, int from, int end) {
        int first = from < end && bytes[from] == ' ' ? from + 1 : from;
        int number = first == end || end - first > MOST_DIGITS ? -1 : 0;
        for (int at = first; at < end && number >= 0; at++) {
            number = bytes[at] < '0' || bytes[at] > '9' ? -1 : number * 10 + (bytes[at] - '0');
        }
        return number;
    }

    private static String value(byte[] bytes, int from, int end) {
        return new String(bytes, from, end - from, ISO_8859_1).trim();
    }

    /** The first of that name. */
    @Nullable
    String header(String name) {
        for (int line = 0, end; line < bodyFrom; line = end + 2) {
            end = ByteSearch.either(bytes, line, bodyFrom, '\r', '\r');
            if (is(name, bytes, line, end)) {
                return value(bytes, line + name.length() + 1, end);
            }
        }
        return null;
    }
}
