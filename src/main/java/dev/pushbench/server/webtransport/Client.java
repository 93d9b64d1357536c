package dev.pushbench.server.webtransport;

import dev.pushbench.server.connection.QuicLink;
import dev.pushbench.server.metrics.Disconnect;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicDatagramExtensionEvent;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamLimitChangedEvent;
import io.netty.handler.codec.quic.QuicStreamType;
import org.jspecify.annotations.Nullable;

/** One QUIC connection. It hands the streams and datagrams of WebTransport to its session, once it has one. */
final class Client extends ChannelInboundHandlerAdapter {

    /** WT_BUFFERED_STREAM_REJECTED. */
    private static final int NO_SUCH_SESSION = 0x3994bd84;

    /** Netty keeps a little of each stream that its sender gave up, until the connection closes. */
    private static final int MOST_BROKEN_STREAMS = 10_000;

    final QuicLink link;
    private final Runnable onSettled;
    private @Nullable Session session;
    private boolean asked;
    private int largestDatagram;
    private int brokenStreams;

    /** {@code onSettled} runs once, when there is a session or the connection has closed without one. */
    Client(QuicLink link, Runnable onSettled) {
        this.link = link;
        this.onSettled = onSettled;
        link.received(true); // It stalls unless a request follows.
        link.connection().closeFuture().addListener(closed -> {
            if (session == null) {
                onSettled.run();
            }
        });
    }

    /** Whether this is the connection's first request, which alone may become its session. */
    boolean firstRequest() {
        boolean first = !asked;
        asked = true;
        link.received(false);
        return first;
    }

    void begin(Session opened) {
        if (link.connection().isOpen()) {
            session = opened;
            onSettled.run();
        }
        link.occupy(opened);
    }

    /** Zero if the client takes no datagrams. */
    int largestDatagram() {
        return largestDatagram;
    }

    /** The handler for the rest of a stream whose header names this session. */
    ChannelHandler readerOf(QuicStreamChannel stream, long sessionId) {
        if (session != null && session.id() == sessionId && !session.hasEnded()) {
            return stream.type() == QuicStreamType.BIDIRECTIONAL ? session.twoWayReader() : new MessageReader(session);
        }
        stream.shutdownInput(NO_SUCH_SESSION);
        abandon(stream);
        return new SimpleChannelInboundHandler<ByteBuf>() {
            @Override
            protected void channelRead0(ChannelHandlerContext ctx, ByteBuf ignored) {}
        };
    }

    void abandon(Channel stream) {
        stream.close();
        if (++brokenStreams == MOST_BROKEN_STREAMS) {
            link.end(Disconnect.BAD_INPUT);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof QuicStreamChannel stream) {
            stream.pipeline().addFirst(new StreamErrors(), new StreamHeader(stream.type(), id -> readerOf(stream, id)));
            ctx.fireChannelRead(stream);
            return;
        }
        ByteBuf datagram = (ByteBuf) message;
        try {
            if (session != null && !session.hasEnded() && VarInts.read(datagram) == session.id() / 4) {
                session.onDatagram(datagram);
            }
        } finally {
            datagram.release();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event instanceof QuicDatagramExtensionEvent datagrams) {
            largestDatagram = datagrams.maxLength();
        } else if (event instanceof QuicStreamLimitChangedEvent && session != null) {
            session.streams.resume();
        } else if (event instanceof QuicConnectionCloseEvent) {
            link.closeNow();
        }
    }

    /** The first handler of a client's stream, where Netty reports that the stream was reset. */
    private final class StreamErrors extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            abandon(ctx.channel());
        }
    }
}
