package dev.pushbench.lab.client.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.lab.client.session.CursorTracker;
import dev.pushbench.lab.targetfile.Protocol;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a subscriber resumes if messages overtake each other. The server opens its streams in the order of the messages, so
 * the place is behind the last stream before which all have arrived. What had come from beyond it comes again, and is
 * recognised by its cursor.
 */
final class ResumePoint {
    /** A server may leave a stream's number unused, and nothing waits for that beyond so many later ones. */
    private static final int MOST_AHEAD = 10_000;

    /** By how many others a datagram may be overtaken and still not come twice. */
    private static final int RECENT_DATAGRAMS = 64;

    /** A cursor is looked for at a message's head before the whole of it is decoded. */
    private static final int HEAD_BYTES = 256;

    private static final String NONE = "";

    private final Protocol.Cursor cursor;
    private final Pattern pattern;

    /** The cursors of the streams that have arrived before their turn, by the stream's number. */
    private final NavigableMap<Long, String> ahead = new TreeMap<>();

    private final Queue<String> recent = new ArrayDeque<>(0);
    private final Set<String> expectedAgain = new HashSet<>();
    private @Nullable String place;
    private long next;
    private boolean hasDatagrams;

    ResumePoint(Protocol.Cursor cursor) {
        this.cursor = cursor;
        this.pattern = ((Protocol.Source.Match) cursor.source()).pattern();
        this.place = cursor.first();
    }

    /** Begins a session. It puts the cursor into the headers or the query, and returns the path and query. */
    String resume(String pathAndQuery, HttpHeaders headers) {
        expectedAgain.addAll(ahead.values());
        expectedAgain.addAll(recent);
        // A notice that greets the client may repeat the place.
        expectedAgain.removeAll(Arrays.asList(NONE, place));
        ahead.clear();
        recent.clear();
        next = 0;
        hasDatagrams = false;
        return new CursorTracker(new Protocol.Cursor(cursor.source(), cursor.name(), cursor.inHeader(), place))
                .addTo(pathAndQuery, headers);
    }

    /** Takes the first message of the server's one-way stream of that number, and returns whether the client lacks it. */
    boolean isNewOnStream(long number, byte[] bytes, int from, int to) {
        String found = cursorIn(bytes, from, to);
        settle(number, found);
        return !expectedAgain.remove(found);
    }

    /** The stream of that number will bring no message. */
    void passOver(long number) {
        settle(number, NONE);
    }

    boolean isNewDatagram(byte[] bytes, int from, int to) {
        String found = cursorIn(bytes, from, to);
        if (!found.equals(NONE)) {
            hasDatagrams = true;
            place = found;
            recent.add(found);
            if (recent.size() > RECENT_DATAGRAMS) {
                recent.remove();
            }
        }
        return !expectedAgain.remove(found);
    }

    private void settle(long number, String found) {
        if (number < next) {
            return;
        }
        ahead.put(number, found);
        while (!ahead.isEmpty() && (ahead.firstKey() == next || ahead.size() > MOST_AHEAD)) {
            Map.Entry<Long, String> first = ahead.pollFirstEntry();
            next = first.getKey() + 1;
            if (!hasDatagrams && !first.getValue().equals(NONE)) {
                place = first.getValue();
            }
        }
    }

    private String cursorIn(byte[] bytes, int from, int to) {
        Matcher found = pattern.matcher(new String(bytes, from, Math.min(to - from, HEAD_BYTES), UTF_8));
        boolean matches = found.find();
        if (to - from > HEAD_BYTES && (!matches || found.hitEnd())) {
            matches = found.reset(new String(bytes, from, to - from, UTF_8)).find();
        }
        return matches ? requireNonNullElse(found.group(1), NONE) : NONE;
    }
}
