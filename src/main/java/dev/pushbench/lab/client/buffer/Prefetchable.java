package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/**
 * An object on the way from a socket to its ledger. With thousands of clients it has left the processor's cache by the next
 * read. Fetching the objects of many clients in a row lets the processor wait for them all at once.
 */
@API(status = INTERNAL)
public interface Prefetchable {
    /** Loads a field of each object that a read will use, and changes nothing. The result only keeps the JIT from skipping that. */
    default int prefetch() {
        return 0;
    }
}
