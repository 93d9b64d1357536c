package dev.pushbench.lab.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one connection to the source. What no run is waiting for, such as a health check, gets one word. */
final class ChatHandler extends SimpleChannelInboundHandler<FullHttpRequest> {

    private final Function<byte[], Optional<TokenTrace>> traces;

    ChatHandler(Function<byte[], Optional<TokenTrace>> traces) {
        this.traces = traces;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (request.decoderResult().isFailure()) {
            context.close();
        } else if (request.method().equals(HttpMethod.POST)) {
            byte[] body = ByteBufUtil.getBytes(request.content());
            ChatFormat format = new ChatFormat(
                    new String(body, ISO_8859_1), request.headers().get(HttpHeaderNames.ACCEPT, ""));
            new Reply(context, request, format, traces.apply(body).orElse(null)).begin();
        } else {
            answer(context, HttpUtil.isKeepAlive(request), ChatFormat.MODELS);
        }
    }

    private static void answer(ChannelHandlerContext context, boolean keepAlive, String json) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, bytes(context, json));
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
        HttpUtil.setContentLength(response, json.length());
        HttpUtil.setKeepAlive(response, keepAlive);
        finish(context, keepAlive, response);
    }

    private static void finish(ChannelHandlerContext context, boolean keepAlive, LastHttpContent last) {
        context.writeAndFlush(last)
                .addListener(keepAlive ? ChannelFutureListener.CLOSE_ON_FAILURE : ChannelFutureListener.CLOSE);
    }

    private static ByteBuf bytes(ChannelHandlerContext context, String text) {
        return ByteBufUtil.writeAscii(context.alloc(), text);
    }

    /** A gateway that drops its connection shows in the audit. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    /** The first token goes out at once, and each other when it is due, however slowly the gateway reads. */
    private static final class Reply {

        private final ChannelHandlerContext context;
        private final ChatFormat format;
        private final @Nullable TokenTrace trace;
        private final int tokens;
        private final double intervalNanos;
        private final boolean chunked;
        private final boolean keepAlive;
        private final long startNanos = System.nanoTime();
        private final StringBuilder whole = new StringBuilder(0);
        private int next;

        Reply(ChannelHandlerContext context, FullHttpRequest request, ChatFormat format, @Nullable TokenTrace trace) {
            this.context = context;
            this.format = format;
            this.trace = trace;
            this.tokens = trace == null ? 1 : trace.script().tokens;
            this.intervalNanos = trace == null ? 0 : trace.script().intervalNanos;
            // HTTP/1.0, which nginx speaks to its upstream unless told otherwise, ends a stream by closing.
            this.chunked = !request.protocolVersion().equals(HttpVersion.HTTP_1_0);
            this.keepAlive = chunked && HttpUtil.isKeepAlive(request);
        }

        void begin() {
            if (format.streams()) {
                HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
                response.headers()
                        .set(HttpHeaderNames.CONTENT_TYPE, "text/event-stream; charset=utf-8")
                        .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_CACHE);
                HttpUtil.setTransferEncodingChunked(response, chunked);
                HttpUtil.setKeepAlive(response, keepAlive);
                context.write(response);
                context.write(new DefaultHttpContent(bytes(context, format.opening())));
            }
            sendDue();
        }

        private void sendDue() {
            if (!context.channel().isActive()) {
                return;
            }
            for (; next < tokens && untilNext() <= 0; next++) {
                String token = trace == null ? "ok" : trace.send(next);
                if (format.streams()) {
                    context.writeAndFlush(new DefaultHttpContent(bytes(context, format.token(token))));
                } else {
                    whole.append(token);
                }
            }
            if (next < tokens) {
                context.executor().schedule(this::sendDue, untilNext(), TimeUnit.NANOSECONDS);
            } else if (format.streams()) {
                finish(context, keepAlive, new DefaultLastHttpContent(bytes(context, format.closing(tokens))));
            } else {
                answer(context, keepAlive, format.whole(whole, tokens));
            }
        }

        private long untilNext() {
            return startNanos + (long) (next * intervalNanos) - System.nanoTime();
        }
    }
}
