package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Sends requests whose replies are streamed, each at once and whether or not the others have ended. */
@API(status = INTERNAL)
public interface ReplyClient extends Connection {

    /** The listener may be called before this returns. */
    void request(byte[] prompt, ReplyListener listener);
}
