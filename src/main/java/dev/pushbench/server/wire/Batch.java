package dev.pushbench.server.wire;

import dev.pushbench.server.topic.Gap;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * A slice as bytes for one write. Whoever holds a batch must release its bytes or hand them to a socket.
 *
 * @param position the log position of the last message that a receiver then has, or was told it cannot have
 * @param arrivalNanos when its oldest message was published; meaningless without messages
 */
public record Batch(ByteBuf bytes, int messages, @Nullable Gap gap, long position, long arrivalNanos) {
    /** Another holder's view of the same memory. */
    public Batch share() {
        return new Batch(bytes.retain().duplicate(), messages, gap, position, arrivalNanos);
    }
}
