package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.MessageListener;
import org.apiguardian.api.API;

/**
 * Takes what a codec has decoded. The target file's patterns see whole frames, and the inbox sees only bodies. All bytes
 * are valid during the call.
 */
@API(status = INTERNAL)
public interface FrameListener extends MessageListener {

    /** The size of a gap that the server did not count. */
    long UNCOUNTED = -1;

    /** A frame that carries one published message, whose body lies within it. */
    void message(byte[] bytes, int from, int to, int bodyFrom, int bodyTo);

    /** A frame that is all body. */
    @Override
    default void message(byte[] bytes, int from, int to) {
        message(bytes, from, to, from, to);
    }

    /** A frame that carries no published message. */
    void control(byte[] bytes, int from, int to);

    /** The server cannot deliver so many messages, or an {@link #UNCOUNTED} number. */
    void gap(long missed);
}
