package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.client.buffer.Prefetchable;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import java.util.Map;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Takes a plain TCP socket's bytes straight to the handler that parses them. With thousands of clients, each object of a
 * channel and its pipeline has left the processor's cache by the next read, and fetching them costs more than the audit.
 * Connecting, closing and every failure stay with Netty. For the socket's event loop only.
 */
@API(status = INTERNAL)
public final class DirectSocket implements EpollIoHandle {
    private final DirectIoHandler loop;
    private final EpollIoHandle channel;
    private final Socket socket;
    private @Nullable Reader reader;
    private @Nullable Traffic traffic;
    private @Nullable ChannelPipeline pipeline;
    private @Nullable IoRegistration registration;
    private @Nullable IoEvent readable;

    /** A handler that can take bytes without its pipeline. */
    public interface Reader extends Prefetchable {
        /** If not, the next read comes through the pipeline. */
        boolean readsDirectly();

        /** The bytes are valid during the call. What it throws goes down the pipeline. */
        void read(byte[] bytes, int length);

        /**
         * Whether the server sends more only when asked. A late read then delays the next request and spares the server a
         * queue, so a latency that left out the wait for that read would flatter the server.
         */
        default boolean polls() {
            return false;
        }
    }

    DirectSocket(DirectIoHandler loop, EpollIoHandle channel, Socket socket) {
        this.loop = loop;
        this.channel = channel;
        this.socket = socket;
    }

    /** Null if the bytes must pass anything before that handler, such as TLS or a delay, or if the system has no epoll. */
    public static @Nullable DirectSocket attach(ChannelHandlerContext handler, Reader reader) {
        if (handler.isRemoved()
                || !(handler.channel() instanceof SocketChannel && handler.channel() instanceof UnixChannel unix)
                || !(handler.pipeline().first() instanceof Traffic counter)) {
            return null;
        }
        DirectSocket direct = DirectIoHandler.find(unix.fd());
        if (direct == null || !readsFirst(handler, counter)) {
            return null;
        }
        if (!reader.polls()) {
            TimedReads.enable(direct.socket);
        }
        direct.reader = reader;
        direct.traffic = counter;
        direct.pipeline = handler.pipeline();
        return direct;
    }

    private static boolean readsFirst(ChannelHandlerContext handler, Traffic counter) {
        for (Map.Entry<String, ChannelHandler> entry : handler.pipeline()) {
            if (entry.getValue() instanceof ChannelInboundHandler && !counter.equals(entry.getValue())) {
                return entry.getKey().equals(handler.name());
            }
        }
        return false;
    }

    @Override
    public void handle(IoRegistration registration, IoEvent event) {
        if (reader == null || !((EpollIoEvent) event).ops().equals(EpollIoOps.EPOLLIN)) {
            channel.handle(registration, event);
            return;
        }
        if (readable == null) {
            this.registration = registration;
            readable = event;
        }
        loop.readSoon(this);
    }

    int prefetch() {
        return socket.intValue() + requireNonNull(reader).prefetch();
    }

    void read() {
        Reader direct = requireNonNull(reader);
        boolean done = socket.isOpen() && direct.readsDirectly() && readInto(direct);
        // What another socket brought may have closed this one.
        if (!done && requireNonNull(registration).isValid()) {
            channel.handle(registration, readable);
        }
    }

    /** Returns false if Netty is to look, since the connection may have ended, or more may be waiting. */
    private boolean readInto(Reader direct) {
        int length = 0;
        ReadClock clock = ReadClock.ofThisThread();
        try {
            length = loop.reads.read(socket);
            if (length > 0) {
                clock.beginRead(loop.reads.arrivalNanos());
                requireNonNull(traffic).countMessage(length, 0);
                loop.buffer.get(0, loop.array, 0, length);
                direct.read(loop.array, length);
            }
        } catch (Throwable e) {
            requireNonNull(pipeline).fireExceptionCaught(e);
        } finally {
            clock.endRead();
        }
        return length > 0 && length < loop.array.length;
    }

    /** Only while the channel has nothing waiting to go out. Returns how many bytes went; the rest are for the pipeline. */
    public int write(byte[] bytes) {
        if (bytes.length > loop.array.length || !socket.isOpen()) {
            return 0;
        }
        try {
            int length = socket.send(loop.buffer.put(0, bytes), 0, bytes.length);
            requireNonNull(traffic).countMessage(0, length);
            return length;
        } catch (IOException e) {
            requireNonNull(pipeline).fireExceptionCaught(e).close();
            return bytes.length;
        }
    }

    @Override
    public FileDescriptor fd() {
        return socket;
    }

    @Override
    public void registered() {
        loop.sockets.put(socket, this);
        channel.registered();
    }

    @Override
    public void unregistered() {
        loop.sockets.remove(socket);
        channel.unregistered();
    }

    @Override
    public void close() throws Exception {
        channel.close();
    }
}
