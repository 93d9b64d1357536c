package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pushbench.server.topic.Cursor;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bytes of one poll's request, which recognise the same request with another cursor. */
final class PollPattern {
    static final int LONGEST_REQUEST = 2048;

    private static final int LONGEST_CURSOR = 64;

    /** One whole head and nothing else. The group is the value of the first {@code after}. */
    private static final Pattern HEAD = Pattern.compile("GET /topics/[\\w.-]++/(?:long-)?poll"
            + "(?:\\?(?:(?!after=)\\w++=[\\w.~-]*+(?:&|(?= )))*+(?:after=([\\w-]*+)(?:&[\\w.~=&-]*+)?)?)?"
            + " HTTP/1\\.1\r\n(?:[^\r\n]++\r\n)*+\r\n");

    private final byte[] request;

    /** Negative if the request has no cursor. */
    private final int cursorStart;

    private final int cursorEnd;

    private PollPattern(byte[] request, int cursorStart, int cursorEnd) {
        this.request = request;
        this.cursorStart = cursorStart;
        this.cursorEnd = cursorEnd;
    }

    /** Null unless these bytes are exactly the head of one poll. */
    static @Nullable PollPattern of(byte[] request) {
        Matcher head = HEAD.matcher(new String(request, ISO_8859_1));
        return head.matches() ? new PollPattern(request, head.start(1), head.end(1)) : null;
    }

    /** The cursor of a request that differs from this one in nothing else, or null. */
    @Nullable
    Cursor cursorOf(byte[] other) {
        int end = other.length - (request.length - cursorEnd);
        if (cursorStart < 0
                || end <= cursorStart
                || end - cursorStart > LONGEST_CURSOR
                || !Arrays.equals(request, 0, cursorStart, other, 0, cursorStart)
                || !Arrays.equals(request, cursorEnd, request.length, other, end, other.length)) {
            return null;
        }
        return Cursor.parse(new String(other, cursorStart, end - cursorStart, ISO_8859_1))
                .orElse(null);
    }
}
