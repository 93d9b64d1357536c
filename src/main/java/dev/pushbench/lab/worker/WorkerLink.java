package dev.pushbench.lab.worker;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A controller's way to one worker. */
interface WorkerLink extends AutoCloseable {
    String name();

    /** Whether it is reached over loopback. */
    boolean isLocal();

    /** Whether its clock may be this process's own. */
    boolean mayShareClock();

    /** The future fails with a {@link LabException} that says what became of the worker. */
    <A> CompletableFuture<A> ask(Request<A> request);

    /** Why it has left, if that is known without asking. */
    Optional<String> departure();

    @Override
    void close();
}
