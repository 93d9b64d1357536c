package dev.pushbench.server.servlet.connector;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketBufferHandler;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/** Tomcat's usual HTTP/1.1 connector, with a {@link ServletLink} told of all that each socket reads and writes. */
public final class LinkedProtocol extends Http11NioProtocol {
    private static final ThreadLocal<ServletLink> SERVED = new ThreadLocal<>();

    /** Tomcat calls this by name. */
    public LinkedProtocol() {
        super(new Endpoint());
    }

    /** The connection of the request that this thread is serving. */
    public static ServletLink currentLink() {
        return requireNonNull(SERVED.get());
    }

    void reportTo(ConnectionMonitor monitor) {
        ((Endpoint) getEndpoint()).monitor = monitor;
        monitor.requestThreads.manage(this::getExecutor);
    }

    @Override
    protected Processor createProcessor() {
        return new Http11Processor(this, getAdapter()) {
            @Override
            public SocketState service(SocketWrapperBase<?> socket) throws IOException {
                if (!(socket.getSocket() instanceof LinkedChannel channel)) {
                    return SocketState.CLOSED;
                }
                SERVED.set(channel.link());
                try {
                    SocketState state = super.service(socket);
                    if (state != SocketState.UPGRADING) {
                        // Short of an asynchronous request, Tomcat waits in this state for the rest of a head.
                        channel.link().received(state == SocketState.LONG && !isAsync());
                    }
                    return state;
                } finally {
                    SERVED.remove();
                }
            }
        };
    }

    private static final class Endpoint extends NioEndpoint {
        private @Nullable ConnectionMonitor monitor;

        @Override
        protected NioChannel createChannel(SocketBufferHandler buffers) {
            return new LinkedChannel(buffers, requireNonNull(monitor));
        }
    }

    /** Tomcat reuses it for one connection after another. */
    private static final class LinkedChannel extends NioChannel {
        private final ConnectionMonitor monitor;
        private volatile @Nullable ServletLink link;

        LinkedChannel(SocketBufferHandler buffers, ConnectionMonitor monitor) {
            super(buffers);
            this.monitor = monitor;
        }

        ServletLink link() {
            return requireNonNull(link);
        }

        /** The socket is null when Tomcat puts the channel away. */
        @Override
        public void reset(@Nullable SocketChannel socket, NioEndpoint.NioSocketWrapper wrapper) throws IOException {
            super.reset(socket, wrapper);
            if (socket != null) {
                link = monitor.add(socket);
            }
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int bytes = super.read(into);
            link().read(bytes);
            return bytes;
        }

        @Override
        public long read(ByteBuffer[] into, int offset, int length) throws IOException {
            long bytes = super.read(into, offset, length);
            link().read(bytes);
            return bytes;
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            int bytes = super.write(from);
            link().wrote(bytes, from.hasRemaining());
            return bytes;
        }

        @Override
        public long write(ByteBuffer[] from, int offset, int length) throws IOException {
            long bytes = super.write(from, offset, length);
            boolean more = false;
            for (int i = offset; i < offset + length; i++) {
                more |= from[i].hasRemaining();
            }
            link().wrote(bytes, more);
            return bytes;
        }

        @Override
        public void close() {
            monitor.close(link());
        }
    }
}
