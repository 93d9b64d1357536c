package dev.pushbench.server.webtransport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.request.Problem;
import dev.pushbench.server.request.Refusal;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http3.DefaultHttp3DataFrame;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;

/** An HTTP/3 request. One that is granted stays open for as long as its session lasts. */
final class RequestStream extends ChannelInboundHandlerAdapter {

    /** A browser that sees the connection end right behind the session reports it lost, without the code and reason. */
    private static final long DROP_DELAY_MILLIS = 500;

    private final Client client;
    private final SessionRoutes routes;
    private final int httpPort;
    private boolean hadHeaders;

    /** Whether the connection ends with this stream. */
    private boolean owner;

    RequestStream(Client client, SessionRoutes routes, int httpPort) {
        this.client = client;
        this.routes = routes;
        this.httpPort = httpPort;
    }

    /** The body holds capsules. Only the one that closes a session matters here, and the stream's end follows it. */
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof Http3HeadersFrame frame && !hadHeaders) {
            hadHeaders = true;
            serve((QuicStreamChannel) ctx.channel(), new Connect(frame.headers(), httpPort));
        }
        ReferenceCountUtil.release(message);
    }

    private void serve(QuicStreamChannel stream, Connect request) {
        if (!client.firstRequest()) {
            refuse(
                    stream,
                    request,
                    new Refusal(HttpStatus.TOO_MANY_REQUESTS, "A connection carries one session; open another"));
            return;
        }
        owner = true;
        Mono.defer(() -> routes.open(client, stream, request)).subscribe(null, error -> {
            owner = false;
            refuse(stream, request, error);
            client.link.closeGently();
        });
    }

    private static void refuse(QuicStreamChannel stream, Connect request, Throwable error) {
        Problem problem = Problem.of(error, request.path());
        problem.headers().toSingleValueMap().forEach(request::setResponseHeader);
        stream.write(request.answer(problem.status()));
        stream.writeAndFlush(new DefaultHttp3DataFrame(Unpooled.copiedBuffer(problem.json(), UTF_8)))
                .addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event instanceof ChannelInputShutdownEvent && owner) {
            ctx.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        if (owner) {
            client.link.closeGently();
            ctx.executor().schedule(client.link::closeNow, DROP_DELAY_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** The codec found the request malformed, and has told the client as HTTP/3 demands. */
    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        client.abandon(ctx.channel());
    }
}
