package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.request.Route;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A GET with nothing unusual about it, straight from Netty's HTTP codec. */
final class PlainRequest implements LinkedRequest {
    /** Those that no decoder of URLs treats specially. */
    private static final String PLAIN_PUNCTUATION = "/?&=-._~";

    private static final int LONGEST_URL = 1024;

    final HttpRequest request;
    final Route route;
    private final QueryStringDecoder url;
    private final Link link;
    final HttpHeaders responseHeaders =
            DefaultHttpHeadersFactory.headersFactory().newHeaders();
    private final ChannelHandlerContext ctx;

    private PlainRequest(
            HttpRequest request, Route route, QueryStringDecoder url, Link link, ChannelHandlerContext ctx) {
        this.request = request;
        this.route = route;
        this.url = url;
        this.link = link;
        this.ctx = ctx;
    }

    /** Null for any other request. */
    static @Nullable PlainRequest of(HttpRequest request, ChannelHandlerContext ctx, Link link) {
        HttpHeaders headers = request.headers();
        if (!request.method().equals(HttpMethod.GET)
                || !request.decoderResult().isSuccess()
                || !request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                || !HttpUtil.isKeepAlive(request)
                || !headers.contains(HttpHeaderNames.HOST)
                || HttpUtil.getContentLength(request, 0L) != 0
                || headers.contains(HttpHeaderNames.TRANSFER_ENCODING)
                || headers.contains(HttpHeaderNames.EXPECT)
                || !isPlain(request.uri())) {
            return null;
        }
        QueryStringDecoder url = new QueryStringDecoder(request.uri());
        Route route = Route.of(url.path());
        return route == null ? null : new PlainRequest(request, route, url, link, ctx);
    }

    private static boolean isPlain(String url) {
        for (int i = 0; i < url.length(); i++) {
            char c = url.charAt(i);
            if (!(c < 128 && Character.isLetterOrDigit(c)) && PLAIN_PUNCTUATION.indexOf(c) < 0) {
                return false;
            }
        }
        return url.length() <= LONGEST_URL;
    }

    @Override
    public String method() {
        return request.method().name();
    }

    @Override
    public String path() {
        return url.path();
    }

    @Override
    public @Nullable String header(String name) {
        return request.headers().get(name);
    }

    @Override
    public List<String> headers(String name) {
        return request.headers().getAll(name);
    }

    @Override
    public @Nullable String parameter(String name) {
        List<String> values = url.parameters().get(name);
        return values == null ? null : values.get(0);
    }

    @Override
    public void setResponseHeader(String name, String value) {
        responseHeaders.set(name, value);
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public Mono<Void> reply(String contentType, ByteBuf body) {
        responseHeaders.set(HttpHeaderNames.CONTENT_TYPE, contentType);
        responseHeaders.setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
        ctx.writeAndFlush(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body, responseHeaders, EmptyHttpHeaders.INSTANCE));
        return Mono.empty();
    }

    /**
     * Writes the head of a reply that lasts as long as the connection, but does not flush it. Then it takes all handlers of
     * HTTP away, Reactor Netty's too, so that the caller's are the last in the pipeline.
     */
    void takeOver(HttpResponseStatus status, ChannelHandler... handlers) {
        ChannelPipeline pipeline = ctx.pipeline();
        ctx.write(new DefaultHttpResponse(HttpVersion.HTTP_1_1, status, responseHeaders), ctx.voidPromise());
        while (!(pipeline.last() instanceof HttpServerCodec)) {
            pipeline.removeLast();
        }
        // The codec goes last, and passes on what it has read beyond the request.
        pipeline.addLast(handlers).remove(HttpServerCodec.class);
    }
}
