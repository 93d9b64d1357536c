package dev.pushbench.lab.shard;

import dev.pushbench.lab.LabException;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Limits, times and counts a user's attempt to connect. */
final class ConnectTimer {
    private static final long TIMEOUT_SECONDS = 30;

    private ConnectTimer() {}

    /** Runs {@code onConnected} and completes on the user's loop.
     * The time runs from the end of any login that was part of the attempt. */
    static CompletableFuture<Duration> time(
            CompletableFuture<?> attempt,
            long begunNanos,
            Supplier<OptionalLong> loggedInNanos,
            EventLoop loop,
            Statistics statistics,
            Runnable onConnected) {
        statistics.loopLag.watch(loop, begunNanos);
        // Unlike orTimeout, the loop's timer starts no thread that outlives the run.
        var timeout = loop.schedule(
                () -> attempt.completeExceptionally(new TimeoutException()), TIMEOUT_SECONDS, TimeUnit.SECONDS);
        attempt.whenComplete((done, failure) -> timeout.cancel(false));
        return attempt.handleAsync(
                (done, failure) -> {
                    if (failure != null) {
                        String cause = failure instanceof TimeoutException
                                ? "no answer within " + TIMEOUT_SECONDS + " s"
                                : LabException.describe(failure);
                        statistics.connectFailures.add(cause);
                        throw new LabException(cause, failure);
                    }
                    long now = System.nanoTime();
                    long nanos =
                            Math.min(now - begunNanos, now - loggedInNanos.get().orElse(begunNanos));
                    statistics.connectTime.writer(loop).record(nanos);
                    long own = statistics.stalls(loop).heldSince(now - nanos, now);
                    statistics.netConnectTime.writer(loop).record(Math.max(0, nanos - own));
                    onConnected.run();
                    return Duration.ofNanos(nanos);
                },
                loop);
    }
}
