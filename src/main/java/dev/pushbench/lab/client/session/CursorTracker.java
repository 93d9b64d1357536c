package dev.pushbench.lab.client.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.JsonPath;
import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.targetfile.Protocol.Cursor;
import dev.pushbench.lab.targetfile.Protocol.Source;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A client's place in its topic, as the server last gave it. */
@API(status = INTERNAL)
public final class CursorTracker {

    /** A stream's cursor is needed only after a break, so a message up to this size is kept and not searched. */
    private static final int SMALL_MESSAGE = 256;

    private final Cursor cursor;
    private @Nullable String value;
    private byte[] unread = new byte[0];
    private int unreadLength;

    public CursorTracker(Cursor cursor) {
        this.cursor = cursor;
        this.value = cursor.first();
    }

    /** Takes the cursor from a poll's reply, whose headers the function gives by name, and returns whether it had one. */
    public boolean readReply(Function<String, @Nullable String> headers, byte[] bytes, int from, int to) {
        if (cursor.source() instanceof Source.Json json) {
            return keep(JsonPath.find(bytes, from, to - from, json.path()));
        }
        if (cursor.source() instanceof Source.Header header) {
            return keep(headers.apply(header.name()));
        }
        return search(bytes, from, to - from, true);
    }

    /** Notes a frame that held so many messages. */
    public void readFrame(byte[] bytes, int from, int to, int messages) {
        int length = to - from;
        if (messages > 0 && length <= SMALL_MESSAGE) {
            if (unread.length < length) {
                unread = new byte[SMALL_MESSAGE];
            }
            System.arraycopy(bytes, from, unread, 0, length);
            unreadLength = length;
        } else {
            catchUp();
            // The cursor of a large message is looked for at its head before the whole of it is decoded.
            if (messages != 1 || !searchHead(bytes, from)) {
                search(bytes, from, length, messages != 1);
            }
        }
    }

    public int prefetch() {
        return unread.length;
    }

    /** Notes frames that held one message each. */
    public void readFrames(ParsedChunk chunk) {
        int last = chunk.messages() - 1;
        for (int i = 0; i <= last; i++) {
            // The next small one would only take the place of this.
            if (i == last || !isSmall(chunk, i) || !isSmall(chunk, i + 1)) {
                readFrame(chunk.bytes(), chunk.from(i), chunk.to(i), 1);
            }
        }
    }

    private static boolean isSmall(ParsedChunk chunk, int message) {
        return chunk.to(message) - chunk.from(message) <= SMALL_MESSAGE;
    }

    private boolean searchHead(byte[] bytes, int from) {
        Matcher found = matcher(bytes, from, SMALL_MESSAGE);
        return found.find() && !found.hitEnd() && keep(found.group(1));
    }

    private void catchUp() {
        if (unreadLength > 0) {
            search(unread, 0, unreadLength, true);
            unreadLength = 0;
        }
    }

    private boolean search(byte[] bytes, int from, int length, boolean last) {
        Matcher found = matcher(bytes, from, length);
        boolean any = false;
        while ((last || !any) && found.find()) {
            any |= keep(found.group(1));
        }
        return any;
    }

    private Matcher matcher(byte[] bytes, int from, int length) {
        return ((Source.Match) cursor.source()).pattern().matcher(new String(bytes, from, length, UTF_8));
    }

    private boolean keep(@Nullable String found) {
        if (found != null) {
            value = found;
        }
        return found != null;
    }

    /** Puts the cursor into the headers or the query, and returns the path and query. */
    public String addTo(String pathAndQuery, HttpHeaders headers) {
        return addTo(pathAndQuery, headers::set);
    }

    /** The same, where a header is set by its name and value. */
    public String addTo(String pathAndQuery, BiConsumer<String, String> header) {
        catchUp();
        if (value == null) {
            return pathAndQuery;
        }
        if (cursor.inHeader()) {
            header.accept(cursor.name(), value);
            return pathAndQuery;
        }
        return pathAndQuery
                + (pathAndQuery.indexOf('?') < 0 ? '?' : '&')
                + cursor.name()
                + '='
                + URLEncoder.encode(value, UTF_8);
    }
}
