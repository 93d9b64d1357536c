package dev.pushbench.lab.client.framing;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.MessageListener;
import io.netty.buffer.ByteBuf;
import org.apiguardian.api.API;

/**
 * How the frames of one session travel by long polling. A GET is always waiting for the server's frames, and the client's
 * go in one POST at a time. The first GET opens the session. A {@link LabException} ends it with its cause.
 */
@API(status = INTERNAL)
public interface Polling {
    /** The path and query of the next request, given the route's. */
    String path(String pathAndQuery);

    /** Finds the frames in the reply to a GET. */
    void unpack(byte[] bytes, int from, int to, MessageListener frames);

    /** Stands between the frames of one POST. */
    byte separator();

    /** The bytes that the server takes in one POST. It is known after the first reply. */
    int largestPost();

    /** The last frame of a client that leaves. */
    ByteBuf goodbye();

    /** Moving the session to a WebSocket. It is known after the first reply. */
    Upgrade upgrade(String pathAndQuery);

    /**
     * The client opens the path and sends the probe. Once that is answered, it lets its last requests end, and sends the
     * confirmation.
     */
    record Upgrade(String path, String probe, String answer, String confirmation) {}
}
