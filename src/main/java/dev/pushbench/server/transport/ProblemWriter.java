package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.request.Problem;
import java.io.IOException;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/** Answers every error as {@code application/problem+json}, ahead of Spring Boot's own error page. */
@Component
@Order(-2)
final class ProblemWriter implements WebExceptionHandler {
    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        ServerHttpResponse response = exchange.getResponse();
        if (error instanceof AbortedException || (error instanceof IOException && response.isCommitted())) {
            return Mono.empty(); // The client has gone.
        }
        if (response.isCommitted()) {
            return Mono.error(error);
        }
        Problem problem = Problem.of(error, exchange.getRequest().getPath().value());
        response.setStatusCode(problem.status());
        response.getHeaders().putAll(problem.headers());
        return response.writeWith(
                Mono.just(response.bufferFactory().wrap(problem.json().getBytes(UTF_8))));
    }
}
