package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.ParsedChunk;
import dev.pushbench.lab.client.buffer.Prefetchable;
import org.apiguardian.api.API;

/** Where a client puts what it receives. */
public interface Inbox extends Prefetchable {
    /** Takes a whole frame, event or reply, whose bytes are valid during the call. Returns the stamps in it. */
    int receive(byte[] bytes, int from, int to);

    /** Takes all of a chunk's messages, each of which then had one stamp. Returns false if it has taken none. */
    @API(status = INTERNAL)
    default boolean receiveAll(ParsedChunk chunk) {
        return false;
    }

    /** The server announced a gap; {@code missed} is negative if it gave no count. */
    void gap(long missed);

    /** A stream ended unasked, or polls began to fail. */
    void broke(String cause);
}
