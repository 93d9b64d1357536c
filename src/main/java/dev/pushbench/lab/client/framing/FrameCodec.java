package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import java.util.Optional;
import org.apiguardian.api.API;

/** One framing on one connection. Confined to the client's event loop. */
@API(status = INTERNAL)
public interface FrameCodec {

    /** The layer below is ready. The codec calls {@link FramingContext#opened} once it is too. */
    void start();

    /** Until then, what it waits for, as in "the answer to CONNECT". */
    default Optional<String> awaited() {
        return Optional.empty();
    }

    /**
     * Takes a frame, whose bytes are valid during the call. A {@link LabException} ends the connection with its cause.
     */
    void decode(byte[] bytes, int from, int to);

    /** Takes over what the layer above or the file's script sends, and returns the frame that carries it. */
    default ByteBuf encode(ByteBuf message) {
        return message;
    }

    /**
     * Takes over the body of a message, and returns the frame that publishes it.
     *
     * @param id under which the codec reports the server's answer to {@link Acknowledgements}; 0 if none is asked for
     */
    default ByteBuf publish(ByteBuf body, int id) {
        return encode(body);
    }

    /** The client is about to close the connection in good order, and the codec may send a last frame. */
    default void leave() {}

    /** The connection has ended, so all that was taken from the budget goes back. */
    default void release() {}
}
