package dev.pushbench.lab.client;

import java.util.concurrent.CompletableFuture;

public interface Connection {
    /** Completes once the server has taken the client on. */
    CompletableFuture<Void> open();

    /** Leaves without reporting a break. */
    void close();
}
