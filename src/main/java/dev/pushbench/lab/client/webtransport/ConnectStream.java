package dev.pushbench.lab.client.webtransport;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.client.http.ErrorText;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http3.DefaultHttp3HeadersFrame;
import io.netty.handler.codec.http3.Http3DataFrame;
import io.netty.handler.codec.http3.Http3Headers;
import io.netty.handler.codec.http3.Http3HeadersFrame;
import io.netty.handler.codec.http3.Http3RequestStreamInboundHandler;
import io.netty.handler.codec.quic.QuicStreamChannel;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The request that opens a session, whose stream lasts as long as the session does. */
final class ConnectStream extends Http3RequestStreamInboundHandler {
    private static final Set<String> ONLY_HTTP1 =
            Set.of("host", "connection", "keep-alive", "upgrade", "transfer-encoding");
    private static final int LONGEST_REFUSAL = 128 << 10;

    /** A server need not end the stream after its refusal. */
    private static final long REFUSAL_WAIT_MILLIS = 500;

    private final ErrorText errors;
    private final Listener listener;
    private final Capsules capsules = new Capsules();
    private final ByteBuf refusal = Unpooled.buffer(0);
    private @Nullable HttpResponseStatus status;

    interface Listener {
        void answered(HttpResponse response);

        void accepted(QuicStreamChannel stream);

        void ended(String cause);
    }

    ConnectStream(ErrorText errors, Listener listener) {
        this.errors = errors;
        this.listener = listener;
    }

    /** The extended CONNECT of RFC 9220. */
    static Http3HeadersFrame headers(HttpRequest request) {
        Http3HeadersFrame frame = new DefaultHttp3HeadersFrame();
        Http3Headers headers = frame.headers()
                .method("CONNECT")
                .protocol("webtransport")
                .scheme("https")
                .authority(request.headers().get(HttpHeaderNames.HOST))
                .path(request.uri());
        headers.add("sec-webtransport-http3-draft02", "1");
        request.headers().forEach(header -> {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (!ONLY_HTTP1.contains(name)) {
                headers.add(name, header.getValue());
            }
        });
        return frame;
    }

    @Override
    protected void channelRead(ChannelHandlerContext context, Http3HeadersFrame frame) {
        CharSequence code = frame.headers().status();
        if (status != null || code == null || code.charAt(0) == '1') {
            return;
        }
        status = HttpResponseStatus.parseLine(code);
        listener.answered(new DefaultHttpResponse(HttpVersion.HTTP_1_1, status));
        if (isRefused()) {
            context.executor().schedule(() -> channelInputClosed(context), REFUSAL_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } else {
            listener.accepted((QuicStreamChannel) context.channel());
        }
    }

    private boolean isRefused() {
        return status != null && status.code() / 100 != 2;
    }

    @Override
    protected void channelRead(ChannelHandlerContext context, Http3DataFrame frame) {
        try {
            ByteBuf bytes = frame.content();
            if (isRefused()) {
                refusal.writeBytes(bytes, Math.min(bytes.readableBytes(), LONGEST_REFUSAL - refusal.readableBytes()));
            } else {
                capsules.read(bytes)
                        .ifPresent(close -> listener.ended("the server closed the session with code " + close.code()
                                + (close.reason().isEmpty() ? "" : " (" + errors.quote(close.reason()) + ")")));
            }
        } finally {
            frame.release();
        }
    }

    @Override
    protected void channelInputClosed(ChannelHandlerContext context) {
        listener.ended(refusal().orElse("the server ended the session"));
    }

    /** Present once the server has refused, whatever it does next. */
    Optional<String> refusal() {
        return isRefused() ? Optional.of(errors.refusal(requireNonNull(status), refusal)) : Optional.empty();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        listener.ended(refusal().orElseGet(() -> "the session failed: " + errors.describe(cause)));
    }
}
