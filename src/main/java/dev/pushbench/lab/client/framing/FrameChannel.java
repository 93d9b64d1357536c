package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import org.apiguardian.api.API;

/** A connection that carries frames, as the layers above it see it. */
@API(status = INTERNAL)
public interface FrameChannel {
    /** Takes over the frame, and flushes it. */
    void send(ByteBuf frame);

    /** As {@link #send}, for bytes that may be no text. */
    default void sendBinary(ByteBuf frame) {
        send(frame);
    }

    /** Repeats the task until the connection ends. */
    void every(Duration interval, Runnable task);

    /** Whether nothing has arrived since the last call, though the client was reading. */
    boolean wasSilent();

    /** Whether the connection has ended, after which nothing that is decoded reaches the client. */
    boolean isOver();

    /** Ends the connection as broken. */
    void fail(String cause);
}
