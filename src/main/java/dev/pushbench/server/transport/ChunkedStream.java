package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.connection.Occupant;
import dev.pushbench.server.request.Admission;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** An event stream that has its HTTP/1.1 connection to itself, as the last handler. It discards what the client sends. */
final class ChunkedStream extends ChannelInboundHandlerAdapter implements Occupant {
    private static final String COMMENT = "3\r\n:\n\n\r\n";
    private static final String LAST_CHUNK = "0\r\n\r\n";

    private final Link link;
    private final Admission.Seat seat;
    private final Disposable.Swap delivery = Disposables.swap();

    ChunkedStream(Link link, Admission.Seat seat) {
        this.link = link;
        this.seat = seat;
    }

    void open(Mono<Void> events) {
        link.occupy(this);
        if (!delivery.isDisposed()) {
            delivery.update(events.subscribe(null, link::fail));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        ReferenceCountUtil.release(message);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (!delivery.isDisposed()) {
            link.fail(cause);
        }
    }

    @Override
    public void heartbeat() {
        write(COMMENT);
    }

    @Override
    public void farewell() {
        ended();
        write(LAST_CHUNK);
    }

    private void write(String chunk) {
        link.channel().writeAndFlush(ByteBufUtil.writeAscii(link.channel().alloc(), chunk));
    }

    @Override
    public void ended() {
        delivery.dispose();
        seat.release();
    }
}
