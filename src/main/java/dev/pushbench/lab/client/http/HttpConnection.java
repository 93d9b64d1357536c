package dev.pushbench.lab.client.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive connection to one origin, with at most one request in flight. It dials again after the server closes,
 * and like a browser it sends a request again that met a connection which was just closing.
 */
final class HttpConnection {
    private final HttpConnector connector;
    private final Endpoint server;
    private @Nullable Future<Channel> connecting;
    private @Nullable Channel channel;
    private @Nullable FullHttpRequest request;
    private @Nullable Listener listener;
    private boolean reused;
    private int resends;

    interface Listener {
        /** The response is valid during the call. */
        void answered(FullHttpResponse response);

        void failed(Throwable cause);

        /** The request is about to go out again, though the server may have acted on it. */
        void resending(Throwable cause);
    }

    HttpConnection(HttpConnector connector, Endpoint server) {
        this.connector = connector;
        this.server = server;
    }

    Future<Channel> open() {
        WholeResponses responses = new WholeResponses(connector.budget());
        Future<Channel> opening = connector.connect(server, responses, new Reader(responses));
        connecting = opening;
        return opening.addListener(opened -> channel = opening.getNow());
    }

    /** The request is left as it is, and its content must need no release. */
    void send(FullHttpRequest request, Listener listener) {
        this.request = request;
        this.listener = listener;
        resends = 0;
        transmit();
    }

    /** Null unless it is open and has no request in flight. */
    @Nullable
    Channel idleChannel() {
        return listener == null && channel != null && channel.isActive() ? channel : null;
    }

    /** As {@link #send}, for a request that has been written straight to its idle channel. */
    void adopt(FullHttpRequest request, Listener listener) {
        this.request = request;
        this.listener = listener;
        resends = 0;
        reused = true;
    }

    private void transmit() {
        if (channel != null && channel.isActive()) {
            reused = true;
            write(channel);
            return;
        }
        // Word of its end may still be waiting among the loop's tasks.
        channel = null;
        reused = server.http2 && connector.isEstablished(server);
        Future<Channel> opening = open();
        opening.addListener(opened -> {
            if (opened.isSuccess()) {
                write(opening.getNow());
            } else {
                // A dial can fail at once, and a listener that heard of it within this call could send without end.
                connector.sockets().loop().execute(() -> fail(opened.cause()));
            }
        });
    }

    private void write(Channel connection) {
        FullHttpRequest whole = request;
        if (whole != null) {
            connection.writeAndFlush(
                    new DefaultFullHttpRequest(
                            whole.protocolVersion(),
                            whole.method(),
                            whole.uri(),
                            whole.content().retainedDuplicate(),
                            whole.headers(),
                            EmptyHttpHeaders.INSTANCE),
                    connection.voidPromise());
        }
    }

    private @Nullable Listener settle() {
        Listener waiting = listener;
        listener = null;
        request = null;
        return waiting;
    }

    private void fail(Throwable cause) {
        Listener waiting = settle();
        if (waiting != null) {
            waiting.failed(cause);
        }
    }

    void close() {
        settle();
        if (connecting != null) {
            connecting.cancel(false);
        }
        if (channel != null) {
            channel.close();
        }
    }

    private final class Reader extends SimpleChannelInboundHandler<FullHttpResponse> {
        private final WholeResponses responses;

        Reader(WholeResponses responses) {
            this.responses = responses;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
            if (!context.channel().equals(channel)) {
                return;
            }
            if (server.http2) {
                channel = null; // A stream carries one request, and closes by itself.
            } else if (!HttpUtil.isKeepAlive(response)) {
                channel = null;
                context.close();
            }
            // To a poll, 408 means "nothing new". To anything else, that the connection had been idle for too long.
            if (response.status().code() == 408
                    && reused
                    && channel == null
                    && request != null
                    && !request.method().equals(HttpMethod.GET)
                    && resends++ == 0) {
                transmit();
                return;
            }
            Listener waiting = settle();
            if (waiting != null) {
                waiting.answered(response);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            abandon(context, cause);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (context.channel().equals(channel)) {
                abandon(context, new IOException("the server closed the connection"));
            }
        }

        private void abandon(ChannelHandlerContext context, Throwable cause) {
            // Word of an old connection's end must not fail a request on its successor.
            boolean current = context.channel().equals(channel);
            if (current) {
                channel = null;
            }
            context.close();
            if (!current || listener == null) {
                return;
            }
            boolean unprocessed = cause instanceof UnprocessedException;
            boolean stale = reused && cause instanceof IOException && connector.resendsWhenStale;
            if (!(unprocessed || stale)
                    || responses.isAmidResponse()
                    || resends++ == UnprocessedException.MOST_RESENDS) {
                fail(cause);
                return;
            }
            if (stale) {
                listener.resending(cause);
            }
            // By then an HTTP/2 connection that is going down has done so.
            connector.sockets().loop().execute(() -> {
                if (listener != null) {
                    transmit();
                }
            });
        }
    }
}
