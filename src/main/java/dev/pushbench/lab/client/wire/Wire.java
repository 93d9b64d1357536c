package dev.pushbench.lab.client.wire;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.MessageListener;
import dev.pushbench.lab.client.session.AttemptListener;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaders;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Carries the frames of one session. It has a limited time to be established, and is confined to the client's loop. */
@API(status = INTERNAL)
public interface Wire {
    /** Makes the wire of each session of one client. */
    interface Factory {
        Wire newWire(Listener listener);

        /** The client has left. */
        default void close() {}
    }

    /** It hears of the wire's end at most once, and not of one that it brought about by {@link Wire#abandon}. */
    interface Listener extends AttemptListener {
        /** The path and query that a socket asks for, given the route's. It may add headers. */
        String path(String pathAndQuery, HttpHeaders headers);

        /** Frames can be written. */
        void opened();

        /** Takes the server's frames. */
        MessageListener inbound();

        /** What the session is waiting for while it opens, as the end of a sentence; otherwise empty. */
        String awaited();

        void writable();
    }

    /** Hears what becomes of one frame. */
    interface Receipt {
        void carried();

        /** It goes out again, though the server may have acted on it. */
        void resent();
    }

    void dial();

    /** The session has opened. The listener hears when the wire is ready too. */
    void establish();

    boolean isWritable();

    /** Takes over the frame. */
    void write(ByteBuf frame, boolean binary, @Nullable Receipt receipt);

    void flush();

    /** Whether nothing has arrived since the last call. */
    boolean wasSilent();

    /** Closes in good order, which may take a moment. */
    void leave();

    /** Closes at once, and returns whether the wire had not yet ended. */
    boolean abandon();
}
