package dev.pushbench.lab.client.webtransport;

import dev.pushbench.lab.client.buffer.ThreadLocalBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamResetException;

/** Reads one stream. One that the server opened begins with its type and its session. */
final class StreamReader extends ChannelInboundHandlerAdapter {
    private enum Part {
        TYPE,
        SESSION,
        MESSAGES
    }

    private final Inbound inbound;
    private final long type;
    private final Runnable leaveToHttp3;
    private final VarInt integers = new VarInt();
    private final Splitter splitter;
    private Part part;

    /** Among the server's one-way streams, until the first message has come. */
    private long number;

    private StreamReader(Inbound inbound, Part part, long type, long number, Runnable leaveToHttp3) {
        this.inbound = inbound;
        this.part = part;
        this.type = type;
        this.number = number;
        this.leaveToHttp3 = leaveToHttp3;
        this.splitter = inbound.newSplitter((bytes, from, to) -> inbound.fromStream(takeNumber(), bytes, from, to));
    }

    /** A stream of another type than the given one is HTTP/3's. */
    static void ofServer(QuicStreamChannel stream, Inbound inbound, long type, Runnable leaveToHttp3) {
        long number = type == Http3Session.ONE_WAY ? stream.streamId() / 4 : Inbound.UNNUMBERED;
        stream.pipeline().addLast(new StreamReader(inbound, Part.TYPE, type, number, leaveToHttp3));
    }

    /** For what the server writes on the client's two-way stream. */
    static StreamReader ofClient(Inbound inbound) {
        return new StreamReader(inbound, Part.MESSAGES, Http3Session.TWO_WAY, Inbound.UNNUMBERED, () -> {});
    }

    private long takeNumber() {
        long taken = number;
        number = Inbound.UNNUMBERED;
        return taken;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        // Only so can the end of a stream be told from that of the connection.
        context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            read(context, bytes);
        } finally {
            bytes.release();
        }
    }

    private void read(ChannelHandlerContext context, ByteBuf bytes) {
        if (part == Part.TYPE) {
            long found = integers.read(bytes);
            if (found == type) {
                part = Part.SESSION;
            } else if (found != VarInt.INCOMPLETE) {
                handOver(context, VarInt.write(context.alloc().buffer(), found).writeBytes(bytes));
            }
        }
        // A connection has only the one session.
        if (part == Part.SESSION && integers.read(bytes) != VarInt.INCOMPLETE) {
            part = Part.MESSAGES;
        }
        if (part == Part.MESSAGES && bytes.isReadable()) {
            splitter.read(ThreadLocalBuffer.copyOf(bytes), 0, bytes.readableBytes());
        }
    }

    private void handOver(ChannelHandlerContext context, ByteBuf start) {
        context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
        inbound.passOver(takeNumber());
        leaveToHttp3.run();
        context.fireChannelRead(start);
        context.pipeline().remove(this);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            splitter.end();
            inbound.passOver(takeNumber());
            if (!((QuicStreamChannel) context.channel()).isLocalCreated()) {
                // In the middle of a read, Netty would send an acknowledgement for each stream, which the server pays
                // for.
                context.executor().execute(context::close);
            }
        }
    }

    /** A server may give up on one message by resetting its stream. That shows as a loss, and ends nothing else. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof QuicStreamResetException && number != Inbound.UNNUMBERED) {
            inbound.passOver(takeNumber());
        } else {
            inbound.failed(cause);
        }
        context.close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        splitter.release();
    }
}
