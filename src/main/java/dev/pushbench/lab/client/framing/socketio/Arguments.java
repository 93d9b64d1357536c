package dev.pushbench.lab.client.framing.socketio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.lab.client.buffer.JsonPath;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the items of a JSON list lie, without its brackets. Only its ends are read.
 *
 * @param from the first item's first byte
 * @param to just after the last item
 */
record Arguments(int from, int to) {
    /** Empty if the bytes are no list. */
    static Optional<Arguments> in(byte[] bytes, int from, int to) {
        Arguments list = trimmed(bytes, from, to);
        return list.to - list.from >= 2 && bytes[list.from] == '[' && bytes[list.to - 1] == ']'
                ? Optional.of(trimmed(bytes, list.from + 1, list.to - 1))
                : Optional.empty();
    }

    private static Arguments trimmed(byte[] bytes, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isBlank(bytes[start])) {
            start++;
        }
        while (start < end && isBlank(bytes[end - 1])) {
            end--;
        }
        return new Arguments(start, end);
    }

    private static boolean isBlank(byte character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    /** The first item, which in an event is a string or a number; null if it is neither. */
    @Nullable
    String name(byte[] bytes) {
        int end = afterName(bytes);
        if (end - from >= 2 && bytes[from] == '"' && bytes[end - 1] == '"') {
            String name = new String(bytes, from + 1, end - from - 2, UTF_8);
            if (name.indexOf('\\') < 0) {
                return name;
            }
        }
        return JsonPath.find(bytes, from, end - from, List.of());
    }

    /** Those that follow the name. */
    Arguments rest(byte[] bytes) {
        return trimmed(bytes, Math.min(afterName(bytes) + 1, to), to);
    }

    private int afterName(byte[] bytes) {
        boolean quoted = false;
        int at = from;
        while (at < to && (quoted || bytes[at] != ',')) {
            quoted ^= bytes[at] == '"';
            at += bytes[at] == '\\' ? 2 : 1;
        }
        return Math.min(at, to);
    }

    /** The last item with its quotes, if it is a string of at most so many bytes that has no escapes. */
    @Nullable
    String lastString(byte[] bytes, int longest) {
        if (to - from < 2 || bytes[to - 1] != '"') {
            return null;
        }
        for (int at = to - 2; at >= Math.max(from, to - longest) && bytes[at] != '\\'; at--) {
            if (bytes[at] == '"') {
                return at > from && bytes[at - 1] == '\\' ? null : new String(bytes, at, to - at, UTF_8);
            }
        }
        return null;
    }
}
