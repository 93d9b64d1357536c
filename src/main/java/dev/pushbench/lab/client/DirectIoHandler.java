package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import io.netty.channel.IoHandle;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.Socket;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.ThreadAwareExecutor;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Netty's epoll for one event loop, with a {@link DirectSocket} between it and each channel. */
final class DirectIoHandler extends BatchedEpoll {
    private static final int BUFFER_BYTES = 32 << 10;
    private static final FastThreadLocal<DirectIoHandler> OF_THREAD = new FastThreadLocal<>();

    /** The loop's sockets share these, so they stay in the processor's cache. */
    final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

    final byte[] array = new byte[BUFFER_BYTES];

    final TimedReads reads = new TimedReads(buffer);

    final IdentityHashMap<FileDescriptor, DirectSocket> sockets = new IdentityHashMap<>();

    /** When the turn before this one began. It has read all that came before then. */
    private long previousTurnNanos = System.nanoTime();

    private long turnNanos = previousTurnNanos;

    private final @Nullable DirectSocket[] readable = new DirectSocket[BATCH];
    private int waiting;

    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    private DirectIoHandler(ThreadAwareExecutor executor) {
        super(executor);
    }

    static IoHandlerFactory newFactory() {
        return DirectIoHandler::new;
    }

    /** Null unless this thread is such a loop, and has that socket. */
    static @Nullable DirectSocket find(FileDescriptor descriptor) {
        DirectIoHandler handler = OF_THREAD.getIfExists();
        return handler == null ? null : handler.sockets.get(descriptor);
    }

    @Override
    public void initialize() {
        OF_THREAD.set(this);
        super.initialize();
    }

    /** It is read at the end of this batch. */
    void readSoon(DirectSocket socket) {
        readable[waiting++] = socket;
    }

    @Override
    public int run(IoHandlerContext context) {
        previousTurnNanos = turnNanos;
        turnNanos = System.nanoTime();
        return super.run(context);
    }

    @Override
    int runBatch(IoHandlerContext context) {
        int handled = super.runBatch(context);
        int count = waiting;
        waiting = 0;
        for (int i = 0; i < count; i++) {
            prefetched += requireNonNull(readable[i]).prefetch();
        }
        reads.beginBatch(handled >= FULL, previousTurnNanos);
        for (int i = 0; i < count; i++) {
            requireNonNull(readable[i]).read();
            readable[i] = null;
        }
        return handled;
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        if (!(handle instanceof EpollIoHandle channel && channel.fd() instanceof Socket socket)) {
            return super.register(handle);
        }
        return super.register(new DirectSocket(this, channel, socket));
    }
}
