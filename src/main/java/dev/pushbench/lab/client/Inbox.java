package dev.pushbench.lab.client;

/** Where a client puts what it receives. */
public interface Inbox {
    /** Takes a whole frame, event or reply, whose bytes are valid during the call. Returns the stamps in it. */
    int receive(byte[] bytes, int from, int to);

    /** The server announced a gap; {@code missed} is negative if it gave no count. */
    void gap(long missed);

    /** A stream ended unasked, or polls began to fail. */
    void broke(String cause);
}
