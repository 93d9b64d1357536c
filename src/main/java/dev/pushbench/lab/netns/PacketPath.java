package dev.pushbench.lab.netns;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.result.MeasuredPath;
import org.apiguardian.api.API;

/** What lies between the clients and the server in a run with packet loss. */
@API(status = INTERNAL)
public interface PacketPath extends AutoCloseable {
    /** What happened on it since the last call. */
    MeasuredPath take();

    /** Delivers what is under way. Connections go on, with no loss or delay. A second call does nothing. */
    @Override
    void close();
}
