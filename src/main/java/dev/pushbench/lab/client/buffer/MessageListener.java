package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Takes whole messages. */
@API(status = INTERNAL)
public interface MessageListener extends Prefetchable {
    /** The bytes are valid during the call. */
    void message(byte[] bytes, int from, int to);

    /** Takes all the messages of a chunk at once, or returns false to be given them one by one. */
    default boolean messages(ParsedChunk chunk) {
        return false;
    }
}
