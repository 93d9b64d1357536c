package dev.pushbench.lab.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.measure.ByteSearch;
import java.util.Arrays;

/** Parses {@code text/event-stream} as the HTML standard does, however the bytes are cut up. */
final class EventStreamParser {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final byte[] DATA = "data".getBytes(US_ASCII);
    private static final byte[] ID = "id".getBytes(US_ASCII);

    private final Listener listener;
    private final Bytes unfinishedLine = new Bytes();
    private final Bytes data = new Bytes();
    private Bytes id = new Bytes();
    private Bytes nextId = new Bytes();
    private boolean hasNextId;
    private boolean afterCarriageReturn;
    private boolean firstLine = true;

    interface Listener {
        /** The data of one event, valid during the call. */
        void event(byte[] bytes, int from, int to);
    }

    EventStreamParser(Listener listener) {
        this.listener = listener;
    }

    void feed(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to) {
            if (afterCarriageReturn && bytes[start] == '\n') {
                start++;
            }
            int end = ByteSearch.either(bytes, start, to, '\n', '\r');
            afterCarriageReturn = end < to && bytes[end] == '\r';
            if (end == to) {
                unfinishedLine.append(bytes, start, to);
            } else if (unfinishedLine.length == 0) {
                line(bytes, start, end);
            } else {
                unfinishedLine.append(bytes, start, end);
                line(unfinishedLine.array, 0, unfinishedLine.length);
                unfinishedLine.length = 0;
            }
            start = end + 1;
        }
    }

    private void line(byte[] bytes, int from, int to) {
        int start = firstLine && startsWith(bytes, from, to, BYTE_ORDER_MARK) ? from + BYTE_ORDER_MARK.length : from;
        firstLine = false;
        if (start == to) {
            if (hasNextId) {
                Bytes spare = id;
                id = nextId;
                nextId = spare;
                hasNextId = false;
            }
            if (data.length > 0) {
                listener.event(data.array, 0, data.length - 1);
                data.length = 0;
            }
            return;
        }
        int value = valueOf(DATA, bytes, start, to);
        if (value >= 0) {
            data.append(bytes, value, to);
            data.array[data.length++] = '\n';
            return;
        }
        value = valueOf(ID, bytes, start, to);
        if (value >= 0 && !hasNul(bytes, value, to)) {
            nextId.length = 0;
            nextId.append(bytes, value, to);
            hasNextId = true;
        }
    }

    private static boolean hasNul(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == 0) {
                return true;
            }
        }
        return false;
    }

    /** Where the value starts, or -1 if the line is another field. */
    private static int valueOf(byte[] name, byte[] bytes, int from, int to) {
        int afterName = from + name.length;
        if (!startsWith(bytes, from, to, name) || (afterName < to && bytes[afterName] != ':')) {
            return -1;
        }
        int value = Math.min(afterName + 1, to);
        return value < to && bytes[value] == ' ' ? value + 1 : value;
    }

    /** That of the last whole event, byte for byte as a header takes it; empty if there is none. */
    String lastEventId() {
        return new String(id.array, 0, id.length, ISO_8859_1);
    }

    /** Forgets an event that was cut short, and gets ready for a new stream. */
    void restart() {
        unfinishedLine.length = 0;
        data.length = 0;
        hasNextId = false;
        afterCarriageReturn = false;
        firstLine = true;
    }

    private static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
        return to - from >= prefix.length && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
    }

    private static final class Bytes {
        private byte[] array = new byte[0];
        private int length;

        /** Always leaves room for one more byte. */
        void append(byte[] bytes, int from, int to) {
            int needed = length + to - from + 1;
            if (needed > array.length) {
                if (needed > Dialer.LARGEST_INPUT) {
                    throw new LabException("an event is larger than the limit of 64 MB");
                }
                array = Arrays.copyOf(array, Math.min(needed * 2, Dialer.LARGEST_INPUT));
            }
            System.arraycopy(bytes, from, array, length, to - from);
            length += to - from;
        }
    }
}
