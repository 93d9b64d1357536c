package dev.pushbench.server.transport;

import dev.pushbench.server.budget.Upload;
import dev.pushbench.server.connection.Link;
import dev.pushbench.server.request.MessageRules;
import dev.pushbench.server.request.Refusal;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/** A request on WebFlux, with the connection that it came on. */
record Call(ServerWebExchange exchange, Link link) implements LinkedRequest {
    static Call of(ServerWebExchange exchange) {
        Connection connection = ServerHttpRequestDecorator.getNativeRequest(exchange.getRequest());
        return new Call(exchange, Link.of(connection.channel()));
    }

    ServerHttpRequest request() {
        return exchange.getRequest();
    }

    ServerHttpResponse response() {
        return exchange.getResponse();
    }

    @Override
    public String method() {
        return request().getMethod().name();
    }

    @Override
    public String path() {
        return request().getPath().pathWithinApplication().value();
    }

    @Override
    public @Nullable String header(String name) {
        return request().getHeaders().getFirst(name);
    }

    @Override
    public @Nullable String parameter(String name) {
        List<String> values = request().getQueryParams().get(name);
        return values == null ? null : Objects.requireNonNullElse(values.get(0), "");
    }

    @Override
    public void setResponseHeader(String name, String value) {
        response().getHeaders().set(name, value);
    }

    Mono<byte[]> readBody(MessageRules rules) {
        return readBody(rules.maxBytes(), rules::refuseTooLarge);
    }

    Mono<byte[]> readBody(int maxBytes, Supplier<Refusal> tooLarge) {
        if (request().getHeaders().getContentLength() > maxBytes) {
            throw tooLarge.get();
        }
        long declared = request().getHeaders().getContentLength();
        link.received(true);
        return Mono.using(
                        () -> new Upload(link.budget().inbound(), declared < 0 ? maxBytes : (int) declared),
                        upload -> request()
                                .getBody()
                                .doOnNext(part -> append(upload, part, maxBytes, tooLarge))
                                .then(Mono.fromSupplier(() -> {
                                    link.received(false);
                                    return upload.take();
                                })),
                        Upload::close,
                        false)
                .doOnTerminate(link::countBytesRead);
    }

    private void append(Upload upload, DataBuffer part, int maxBytes, Supplier<Refusal> tooLarge) {
        try {
            link.received(true);
            if (part.readableByteCount() > maxBytes - upload.length()) {
                throw tooLarge.get();
            }
            upload.append(NettyDataBufferFactory.toByteBuf(part).nioBuffer());
        } finally {
            DataBufferUtils.release(part);
        }
    }

    /** Signals on this request's event loop, to which its link and response are confined. */
    <T> Mono<T> await(CompletableFuture<T> result) {
        if (result.isDone() && !result.isCompletedExceptionally()) {
            return Mono.justOrEmpty(result.join());
        }
        return Mono.fromFuture(result, true)
                .publishOn(Schedulers.fromExecutor(link.channel().eventLoop()));
    }

    @Override
    public List<String> headers(String name) {
        return request().getHeaders().getOrEmpty(name);
    }

    @Override
    public Mono<Void> reply(String contentType, ByteBuf body) {
        response().getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        return response()
                .writeWith(Mono.just(((NettyDataBufferFactory) response().bufferFactory()).wrap(body)));
    }
}
