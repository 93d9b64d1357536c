package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.connection.Link;
import dev.pushbench.server.topic.Cursor;
import dev.pushbench.server.topic.Start;
import dev.pushbench.server.topic.Topics;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;

/** One request, with its parameters parsed on demand. Bad ones throw a {@link Refusal} that names them. */
record Call(ServerWebExchange exchange, Link link) {
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");
    private static final Pattern IDEMPOTENCY_KEY = Pattern.compile("\\p{Print}{1,255}");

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

    String path() {
        return request().getPath().pathWithinApplication().value();
    }

    @Nullable
    String header(String name) {
        return request().getHeaders().getFirst(name);
    }

    @Nullable
    String parameter(String name) {
        List<String> values = request().getQueryParams().get(name);
        return values == null ? null : Objects.requireNonNullElse(values.get(0), "");
    }

    String topicName() {
        String path = path();
        String name = UriUtils.decode(path.substring(Route.TOPICS.length(), path.lastIndexOf('/')), UTF_8);
        if (!Topics.isValidName(name)) {
            throw Refusal.badRequest("A topic name has 1 to 128 of the characters A-Z a-z 0-9 . _ - and does not begin"
                    + " with a dot, unlike '" + name + "'");
        }
        return name;
    }

    Start start() {
        String after = parameter("after");
        if (after == null) {
            return new Start.Head();
        }
        return after.equals("start") ? new Start.Oldest() : after("after must be 'start' or", after);
    }

    /** The header wins, since a browser reconnects to the URL that it first opened. */
    Start eventStreamStart() {
        String lastEventId = header("Last-Event-ID");
        return lastEventId == null || lastEventId.isEmpty() ? start() : after("Last-Event-ID must be", lastEventId);
    }

    private static Start after(String rule, String text) {
        return new Start.After(Cursor.parse(text)
                .orElseThrow(() -> Refusal.badRequest(rule + " a cursor such as k3f9a1-42, not '" + text + "'")));
    }

    @Nullable
    String idempotencyKey() {
        String key = header("Idempotency-Key");
        if (key != null && !IDEMPOTENCY_KEY.matcher(key).matches()) {
            throw Refusal.badRequest("Idempotency-Key must be 1 to 255 printable ASCII characters");
        }
        return key;
    }

    /** Signals on this request's event loop, to which its link and response are confined. */
    <T> Mono<T> await(CompletableFuture<T> result) {
        if (result.isDone() && !result.isCompletedExceptionally()) {
            return Mono.justOrEmpty(result.join());
        }
        return Mono.fromFuture(result, true)
                .publishOn(Schedulers.fromExecutor(link.channel().eventLoop()));
    }

    int number(String name, int byDefault, int min, int max) {
        String text = parameter(name);
        if (text == null) {
            return byDefault;
        }
        int value = DIGITS.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (value < min || value > max) {
            throw Refusal.badRequest(
                    name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'");
        }
        return value;
    }

    boolean flag(String name, boolean byDefault) {
        String text = parameter(name);
        if (text != null && !text.equals("true") && !text.equals("false")) {
            throw Refusal.badRequest(name + " must be true or false, not '" + text + "'");
        }
        return text == null ? byDefault : text.equals("true");
    }

    /** Takes over the body's reference. */
    Mono<Void> reply(String contentType, ByteBuf body) {
        response().getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        return response()
                .writeWith(Mono.just(((NettyDataBufferFactory) response().bufferFactory()).wrap(body)));
    }
}
