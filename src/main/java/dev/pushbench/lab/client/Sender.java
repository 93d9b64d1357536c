package dev.pushbench.lab.client;

/** A way to publish. It queues nothing, so a slow server leaves its backlog with the caller. */
public interface Sender extends Connection {
    boolean isReady();

    /** Only when ready. The ticket comes back in a receipt; a message with a negative one is never retried. */
    void send(byte[] payload, int ticket);

    /** Follows one or more sends. */
    void flush();
}
