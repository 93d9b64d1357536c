package dev.pushbench.server.transport;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.request.Route;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A poll with nothing unusual about it, straight from Netty's HTTP codec. */
final class PlainPoll implements LinkedRequest {
    /** Those that no decoder of URLs treats specially. */
    private static final String PLAIN_PUNCTUATION = "/?&=-._~";

    private static final int LONGEST_URL = 1024;

    final HttpRequest request;
    final Route route;
    private final QueryStringDecoder url;
    private final Link link;
    private final HttpHeaders responseHeaders =
            DefaultHttpHeadersFactory.headersFactory().newHeaders();
    private final Consumer<FullHttpResponse> send;

    private PlainPoll(
            HttpRequest request, Route route, QueryStringDecoder url, Link link, Consumer<FullHttpResponse> send) {
        this.request = request;
        this.route = route;
        this.url = url;
        this.link = link;
        this.send = send;
    }

    /** Null for any other request. */
    static @Nullable PlainPoll of(HttpRequest request, Channel channel, Consumer<FullHttpResponse> send) {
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
        return route == Route.POLL || route == Route.LONG_POLL
                ? new PlainPoll(request, route, url, Link.of(channel), send)
                : null;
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
        send.accept(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body, responseHeaders, EmptyHttpHeaders.INSTANCE));
        return Mono.empty();
    }
}
