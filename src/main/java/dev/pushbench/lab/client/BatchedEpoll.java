package dev.pushbench.lab.client;

import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.IoEvent;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.epoll.Native;
import io.netty.channel.unix.FileDescriptor;
import io.netty.util.concurrent.ThreadAwareExecutor;
import java.io.IOException;

/**
 * Netty's epoll, asked for a few sockets at a time. Asking for thousands at once slows a server on the same machine.
 *
 * <p>A turn still reads every socket that was ready when it began, because the loop's lag is the lab's only measure of how
 * far behind it is. The kernel lists ready descriptors in order, so the turn queues a marker and reads until that comes.
 */
sealed class BatchedEpoll implements IoHandler permits DirectIoHandler {
    static final int BATCH = 64;

    /** Netty may leave its timer and its wake-up out of the count of a batch. */
    static final int FULL = BATCH - 2;

    private static final IoHandlerContext WITHOUT_WAITING = new IoHandlerContext() {
        @Override
        public boolean canBlock() {
            return false;
        }

        @Override
        public long delayNanos(long currentTimeNanos) {
            return 0;
        }

        @Override
        public long deadlineNanos() {
            return -1;
        }
    };

    private final IoHandler epoll;
    private final Marker marker = new Marker();

    private static final class Marker implements EpollIoHandle {
        private final FileDescriptor event = Native.newEventFd();
        private boolean queued;

        void queue() {
            queued = true;
            Native.eventFdWrite(event.intValue(), 1);
        }

        @Override
        public void handle(IoRegistration registration, IoEvent ready) {
            queued = false;
        }

        @Override
        public FileDescriptor fd() {
            return event;
        }

        @Override
        public void close() throws IOException {
            event.close();
        }
    }

    BatchedEpoll(ThreadAwareExecutor executor) {
        epoll = EpollIoHandler.newFactory(BATCH, DefaultSelectStrategyFactory.INSTANCE)
                .newHandler(executor);
    }

    @Override
    public void initialize() {
        epoll.initialize();
        try {
            // Edge-triggered, so that each write queues it once, at the end, and it need never be read.
            epoll.register(marker).submit(EpollIoOps.EPOLLIN.with(EpollIoOps.EPOLLET));
        } catch (Exception e) {
            throw new IllegalStateException("epoll refused an event descriptor", e);
        }
    }

    @Override
    public int run(IoHandlerContext context) {
        int batch = runBatch(context);
        int handled = batch;
        if (batch >= FULL) {
            marker.queue();
            while (marker.queued && batch > 0) {
                batch = runBatch(WITHOUT_WAITING);
                handled += batch;
            }
        }
        return handled;
    }

    int runBatch(IoHandlerContext context) {
        return epoll.run(context);
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        return epoll.register(handle);
    }

    @Override
    public void wakeup() {
        epoll.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return epoll.isCompatible(handleType);
    }

    /** It closes every handle, and so the marker. */
    @Override
    public void prepareToDestroy() {
        epoll.prepareToDestroy();
    }

    @Override
    public void destroy() {
        epoll.destroy();
    }
}
