package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import org.apiguardian.api.API;

/** One framing on one connection. Confined to the client's event loop. */
@API(status = INTERNAL)
public interface FrameCodec {
    /** The layer below is ready. The codec calls {@link FramingContext#opened} once it is too. */
    void start();

    /** Takes a frame, whose bytes are valid during the call. It throws a {@link LabException} for a malformed one. */
    void decode(byte[] bytes, int from, int to);

    /** Takes over the message, and returns the frame that carries it. */
    ByteBuf encode(ByteBuf message);

    /** The connection has ended, so all that was taken from the budget goes back. */
    default void release() {}
}
