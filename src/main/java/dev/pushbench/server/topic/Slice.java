package dev.pushbench.server.topic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One consistent reading of a log.
 *
 * @param from the cursor that was asked for, or that the head or the oldest message stood for
 * @param gap what lies between {@code from} and the messages, if anything
 * @param cursor where the next reading starts
 * @param position the same place as one of the log's own positions
 */
public record Slice(Cursor from, @Nullable Gap gap, List<Message> messages, Cursor cursor, long position) {
    public boolean isEmpty() {
        return gap == null && messages.isEmpty();
    }
}
