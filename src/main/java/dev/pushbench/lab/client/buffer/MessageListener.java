package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Takes whole messages. */
@API(status = INTERNAL)
public interface MessageListener {
    /** The bytes are valid during the call. */
    void message(byte[] bytes, int from, int to);
}
