package dev.pushbench.server.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pushbench.server.topic.CapacityException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import tools.jackson.databind.json.JsonMapper;

/** Answers every error as {@code application/problem+json}, ahead of Spring Boot's own error page. */
@Component
@Order(-2)
final class ProblemWriter implements WebExceptionHandler {
    static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private static final Logger log = LoggerFactory.getLogger(ProblemWriter.class);

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        ServerHttpResponse response = exchange.getResponse();
        if (error instanceof AbortedException || (error instanceof IOException && response.isCommitted())) {
            return Mono.empty(); // The client has gone.
        }
        if (response.isCommitted()) {
            return Mono.error(error);
        }
        HttpStatus status = HttpStatus.INTERNAL_SERVER_ERROR;
        String detail = error.getMessage();
        if (error instanceof Refusal refusal) {
            status = refusal.status();
        } else if (error instanceof CapacityException) {
            status = HttpStatus.SERVICE_UNAVAILABLE;
            response.getHeaders().set(HttpHeaders.RETRY_AFTER, Long.toString(RETRY_AFTER.toSeconds()));
        } else if (error instanceof ErrorResponse framework) {
            status = HttpStatus.valueOf(framework.getStatusCode().value());
            detail = status == HttpStatus.NOT_FOUND
                    ? "There is nothing at " + exchange.getRequest().getPath()
                    : framework.getBody().getDetail();
            response.getHeaders().putAll(framework.getHeaders());
        } else {
            log.error("Failed to serve {}", exchange.getRequest().getPath(), error);
            detail = "The service failed; its log has the cause";
        }
        response.setStatusCode(status);
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return response.writeWith(
                Mono.just(response.bufferFactory().wrap(json(status, detail).getBytes(UTF_8))));
    }

    static String json(HttpStatus status, @Nullable String detail) {
        return JsonMapper.shared()
                .createObjectNode()
                .put("title", status.getReasonPhrase())
                .put("status", status.value())
                .put("detail", detail != null ? detail : status.getReasonPhrase())
                .toString();
    }
}
