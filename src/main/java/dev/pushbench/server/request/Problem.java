package dev.pushbench.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pushbench.server.topic.CapacityException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponse;
import tools.jackson.databind.json.JsonMapper;

/** An error as a client is told of it: {@code application/problem+json}. */
public record Problem(HttpStatus status, String detail, HttpHeaders headers) {
    private static final Duration RETRY_AFTER = CapacityException.RETRY_AFTER;
    private static final Logger log = LoggerFactory.getLogger(Problem.class);

    /** An error that is not the client's doing is logged, and its cause kept from the client. */
    public static Problem of(Throwable error, String path) {
        HttpHeaders headers = new HttpHeaders();
        HttpStatus status = HttpStatus.INTERNAL_SERVER_ERROR;
        String detail = error.getMessage();
        if (error instanceof Refusal refusal) {
            status = refusal.status();
        } else if (error instanceof CapacityException) {
            status = HttpStatus.SERVICE_UNAVAILABLE;
            headers.set(HttpHeaders.RETRY_AFTER, Long.toString(RETRY_AFTER.toSeconds()));
        } else if (error instanceof ErrorResponse framework) {
            status = HttpStatus.valueOf(framework.getStatusCode().value());
            detail = status == HttpStatus.NOT_FOUND
                    ? "There is nothing at " + path
                    : framework.getBody().getDetail();
            headers.putAll(framework.getHeaders());
        } else {
            log.error("Failed to serve {}", path, error);
            detail = "The service failed; its log has the cause";
        }
        headers.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return new Problem(status, requireNonNullElse(detail, status.getReasonPhrase()), headers);
    }

    public String json() {
        return JsonMapper.shared()
                .createObjectNode()
                .put("title", status.getReasonPhrase())
                .put("status", status.value())
                .put("detail", detail)
                .toString();
    }

    /** The whole body of an event stream that found no room. Any status but 200 would stop an EventSource for good. */
    public byte[] busyEvent() {
        return ("retry:" + RETRY_AFTER.toMillis() + "\nevent:busy\ndata:" + json() + "\n\n").getBytes(UTF_8);
    }
}
