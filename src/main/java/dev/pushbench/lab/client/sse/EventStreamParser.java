package dev.pushbench.lab.client.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.InputBudget;
import dev.pushbench.lab.client.buffer.MessageBuffer;
import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.measure.ByteSearch;
import io.netty.util.concurrent.FastThreadLocal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Parses {@code text/event-stream} as the HTML standard does, however the bytes are cut up. */
final class EventStreamParser {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final byte[] DATA = "data".getBytes(US_ASCII);
    private static final byte[] EVENT = "event".getBytes(US_ASCII);
    private static final byte[] ID = "id".getBytes(US_ASCII);
    private static final byte[] RETRY = "retry".getBytes(US_ASCII);
    private static final FastThreadLocal<ParsedChunk.Cache> CHUNKS = ParsedChunk.Cache.perThread();
    static final long LONGEST_RETRY_MILLIS = Duration.ofDays(1).toMillis();

    private final MessageListener listener;
    private final MessageBuffer unfinishedLine;
    private final MessageBuffer data;
    private MessageBuffer id;
    private MessageBuffer nextId;
    private @Nullable MessageListener names;
    private long retryMillis = -1;

    /** Where the event's only data line so far lies in the bytes being fed, which spares a copy; negative if nowhere. */
    private int dataFrom = -1;

    private int dataTo;
    private boolean hasNextId;
    private boolean afterCarriageReturn;
    private boolean firstLine = true;

    /** Whether the last feed ended with a whole event, so that nothing of it bears on the next. */
    private boolean betweenEvents;

    /** Notes the events of the present feed, for as long as they are of the plain kind that can be replayed. */
    private @Nullable ParsedChunk noting;

    private int fedFrom;

    /** Stands for {@link #id} if a replayed chunk had a later one, which spares each client a copy. */
    private byte @Nullable [] replayedId;

    EventStreamParser(MessageListener listener) {
        this(InputBudget.ofThisProcess(), listener);
    }

    EventStreamParser(InputBudget budget, MessageListener listener) {
        this.listener = listener;
        this.unfinishedLine = new MessageBuffer(budget);
        this.data = new MessageBuffer(budget);
        this.id = new MessageBuffer(budget);
        this.nextId = new MessageBuffer(budget);
    }

    /** Each event's name then goes there before its data, and an event with no data is passed on as an empty one. */
    void reportNames(MessageListener listener) {
        names = listener;
    }

    int prefetch() {
        return (betweenEvents ? 1 : 0) + listener.prefetch();
    }

    void feed(byte[] bytes, int from, int to) {
        boolean standsAlone = betweenEvents && names == null;
        ParsedChunk known = standsAlone ? CHUNKS.get().find(bytes, from, to) : null;
        if (known == null) {
            parseAndNote(bytes, from, to, standsAlone);
            return;
        }
        known.replay(bytes, from, listener);
        byte[] lastId = known.id();
        if (lastId != null) {
            replayedId = lastId;
        }
    }

    private void parseAndNote(byte[] bytes, int from, int to, boolean standsAlone) {
        noting = standsAlone ? CHUNKS.get().begin(bytes, from, to) : null;
        fedFrom = from;
        betweenEvents = false;
        parse(bytes, from, to);
        betweenEvents =
                !firstLine && !afterCarriageReturn && !hasNextId && unfinishedLine.length() + data.length() == 0;
        if (noting != null && betweenEvents) {
            CHUNKS.get().keep(noting);
        }
    }

    private void parse(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to) {
            if (afterCarriageReturn && bytes[start] == '\n') {
                start++;
            }
            int end = ByteSearch.lineEnd(bytes, start, to);
            afterCarriageReturn = end < to && bytes[end] == '\r';
            if (end == to) {
                unfinishedLine.append(bytes, start, to);
            } else if (unfinishedLine.length() == 0) {
                line(bytes, start, end, true);
            } else {
                unfinishedLine.append(bytes, start, end);
                line(unfinishedLine.array(), 0, unfinishedLine.length(), false);
                unfinishedLine.clear();
            }
            start = end + 1;
        }
        keepData(bytes);
    }

    private void keepData(byte[] fed) {
        if (dataFrom >= 0) {
            int from = dataFrom;
            dataFrom = -1;
            addData(fed, from, dataTo);
        }
    }

    private void addData(byte[] bytes, int from, int to) {
        data.append(bytes, from, to);
        data.append((byte) '\n');
    }

    /** A line that was put together is the first of its feed, so no data lies in the fed bytes then. */
    private void line(byte[] bytes, int from, int to, boolean fed) {
        int start = firstLine && startsWith(bytes, from, to, BYTE_ORDER_MARK) ? from + BYTE_ORDER_MARK.length : from;
        firstLine = false;
        if (start == to) {
            if (hasNextId) {
                MessageBuffer spare = id;
                id = nextId;
                nextId = spare;
                replayedId = null;
                hasNextId = false;
            }
            if (dataFrom >= 0) {
                int first = dataFrom;
                dataFrom = -1;
                if (noting != null && !noting.addMessage(first - fedFrom, dataTo - fedFrom)) {
                    noting = null;
                }
                listener.message(bytes, first, dataTo);
            } else if (data.length() > 0) {
                noting = null;
                listener.message(data.array(), 0, data.length() - 1);
                data.clear();
            } else if (names != null) {
                listener.message(bytes, to, to);
            }
            return;
        }
        int value = valueOf(DATA, bytes, start, to);
        if (value >= 0) {
            keepData(bytes);
            if (fed && data.length() == 0) {
                dataFrom = value;
                dataTo = to;
            } else {
                addData(bytes, value, to);
            }
            return;
        }
        if (names != null && (value = valueOf(EVENT, bytes, start, to)) >= 0) {
            names.message(bytes, value, to);
            return;
        }
        value = valueOf(ID, bytes, start, to);
        if (value < 0) {
            readRetry(bytes, valueOf(RETRY, bytes, start, to), to);
        } else if (ByteSearch.either(bytes, value, to, '\0', '\0') == to) {
            nextId.clear();
            nextId.append(bytes, value, to);
            hasNextId = true;
            if (noting != null) {
                noting.setId(value - fedFrom, to - fedFrom);
            }
        }
    }

    private void readRetry(byte[] bytes, int from, int to) {
        if (from < 0 || from == to) {
            return;
        }
        long millis = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] < '0' || bytes[at] > '9') {
                return;
            }
            millis = Math.min(millis * 10 + (bytes[at] - '0'), LONGEST_RETRY_MILLIS);
        }
        retryMillis = millis;
        noting = null;
    }

    /** The wait that the server last asked for before a reconnect; negative if it never has. */
    long retryMillis() {
        return retryMillis;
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
        return replayedId != null
                ? new String(replayedId, ISO_8859_1)
                : new String(id.array(), 0, id.length(), ISO_8859_1);
    }

    /** Forgets an event that was cut short, and gets ready for a new stream. */
    void restart() {
        unfinishedLine.release();
        data.release();
        nextId.release();
        dataFrom = -1;
        hasNextId = false;
        afterCarriageReturn = false;
        firstLine = true;
        betweenEvents = false;
        noting = null;
    }

    private static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
        // Arrays.equals takes longer to set up than a field's name takes to compare.
        int same = 0;
        while (same < prefix.length && from + same < to && bytes[from + same] == prefix[same]) {
            same++;
        }
        return same == prefix.length;
    }
}
