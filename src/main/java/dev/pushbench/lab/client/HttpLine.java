package dev.pushbench.lab.client;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpUtil;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One kept-alive HTTP connection with at most one request in flight. It dials again after the server closes. */
final class HttpLine implements Connection {
    private final Dialer dialer;
    private final Endpoint endpoint;
    private @Nullable Channel channel;
    private @Nullable Reply waiting;
    private boolean closed;

    interface Reply {
        /** The response is valid during the call. */
        void answered(FullHttpResponse response);

        void failed(String cause);
    }

    HttpLine(Dialer dialer, Endpoint endpoint) {
        this.endpoint = endpoint;
        this.dialer = dialer;
    }

    @Override
    public CompletableFuture<Void> open() {
        CompletableFuture<Void> opened = new CompletableFuture<>();
        ChannelFuture connecting =
                dialer.connect(endpoint, new HttpObjectAggregator(Dialer.LARGEST_INPUT), new Reader());
        channel = connecting.channel();
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                opened.complete(null);
            } else {
                opened.completeExceptionally(connected.cause());
            }
        });
        return opened;
    }

    boolean isFree() {
        return waiting == null && !closed;
    }

    /** Only when free. */
    void send(FullHttpRequest request, Reply reply) {
        waiting = reply;
        if (channel != null && channel.isActive()) {
            channel.writeAndFlush(request, channel.voidPromise());
            return;
        }
        // A dial can fail at once, and a reply that came within this call could send again without end.
        open().whenCompleteAsync(
                        (connected, failure) -> {
                            if (failure == null) {
                                requireNonNull(channel).writeAndFlush(request);
                            } else {
                                request.release();
                                fail(dialer.describe(failure));
                            }
                        },
                        dialer.loop());
    }

    private void fail(String cause) {
        Reply reply = waiting;
        waiting = null;
        if (reply != null) {
            reply.failed(cause);
        }
    }

    @Override
    public void close() {
        closed = true;
        waiting = null;
        if (channel != null) {
            channel.close();
        }
        dialer.trunks().close();
    }

    private final class Reader extends SimpleChannelInboundHandler<FullHttpResponse> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
            if (response.decoderResult().isFailure()) {
                abandon(context, "the server's reply was malformed or cut short");
                return;
            }
            dialer.cookies().take(endpoint, response.headers());
            Reply reply = waiting;
            waiting = null;
            if (endpoint.http2) {
                channel = null; // A stream carries one request, and closes by itself.
            } else if (!HttpUtil.isKeepAlive(response)) {
                channel = null;
                context.close();
            }
            if (reply != null) {
                reply.answered(response);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            abandon(context, dialer.describe(cause));
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            abandon(context, "the server closed the connection");
        }

        private void abandon(ChannelHandlerContext context, String cause) {
            context.close();
            // Word of an old connection's end must not fail a request on its successor.
            if (context.channel().equals(channel)) {
                channel = null;
                fail(cause);
            }
        }
    }
}
