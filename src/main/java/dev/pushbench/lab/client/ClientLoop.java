package dev.pushbench.lab.client;

import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import java.util.concurrent.Executor;

/**
 * An event loop that looks at its sockets between its tasks, so that arrivals are timed when they come even while
 * thousands of polls wait to be sent. The wait of those tasks shows as the loop's lag.
 */
final class ClientLoop extends SingleThreadIoEventLoop {
    private static final long SHORTEST_TURN_NANOS = 1_000_000;

    private long ioNanos;

    ClientLoop(IoEventLoopGroup parent, Executor executor, IoHandlerFactory ioHandlers) {
        super(parent, executor, ioHandlers);
    }

    @Override
    protected int runIo() {
        long start = System.nanoTime();
        int handled = super.runIo();
        ioNanos = System.nanoTime() - start;
        return handled;
    }

    /** Tasks get half as long as the sockets had, or busy sockets would keep publishers from their schedules. */
    @Override
    protected boolean runAllTasks(long timeoutNanos) {
        return super.runAllTasks(Math.min(timeoutNanos, Math.max(SHORTEST_TURN_NANOS, ioNanos / 2)));
    }
}
