package dev.pushbench.server.webtransport;

import dev.pushbench.server.metrics.Disconnect;
import dev.pushbench.server.request.MessageRules;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamFrame;

/** Sends back whatever arrives, in the way that it came. */
final class EchoSession extends Session {

    EchoSession(Client client, QuicStreamChannel request, MessageRules rules) {
        super(client, request, rules);
    }

    @Override
    ChannelHandler twoWayReader() {
        return new Mirror();
    }

    @Override
    public void onMessage(byte[] message) {
        if (hasRoomToAnswer(message.length)) {
            streams.send(link.connection().alloc().directBuffer(message.length).writeBytes(message));
        }
    }

    /** A client's packets may be larger than the service's. */
    @Override
    void onDatagram(ByteBuf payload) {
        int size = payload.readableBytes();
        if (size > maxBytes()) {
            refuseTooLarge();
        } else if (size > datagrams.limit() || datagrams.limit() == 0) {
            close(
                    WebSocketCloseStatus.MESSAGE_TOO_BIG,
                    "A datagram to this client holds " + datagrams.limit() + " bytes, not " + size,
                    Disconnect.TOO_LARGE);
        } else if (hasRoomToAnswer(size)) {
            datagrams.add(payload, payload.readerIndex(), size);
            // After the packet's other work, since only then does a flush show whether the queue was empty.
            link.connection().eventLoop().execute(datagrams::flush);
        }
    }

    /** A stream is not read from while its echo waits. */
    private final class Mirror extends SimpleChannelInboundHandler<ByteBuf> {

        @Override
        protected void channelRead0(ChannelHandlerContext ctx, ByteBuf bytes) {
            if (!hasRoomToAnswer(0)) {
                return;
            }
            ChannelFuture written = link.send((QuicStreamChannel) ctx.channel(), bytes.retain(), false);
            if (!written.isDone()) {
                ctx.channel().config().setAutoRead(false);
                written.addListener(taken ->
                        ctx.executor().execute(() -> ctx.channel().config().setAutoRead(true)));
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event instanceof ChannelInputShutdownEvent) {
                ctx.writeAndFlush(QuicStreamFrame.EMPTY_FIN).addListener(ChannelFutureListener.CLOSE);
            }
        }
    }
}
