package dev.pushbench.server.request;

import org.springframework.http.HttpStatus;

/** A request that the service will not serve. The message becomes the problem's {@code detail}. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final HttpStatus status;

    public Refusal(HttpStatus status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    public static Refusal badRequest(String detail) {
        return new Refusal(HttpStatus.BAD_REQUEST, detail);
    }

    public static Refusal needsEngine(String engine) {
        return new Refusal(
                HttpStatus.NOT_IMPLEMENTED,
                "This engine does not serve this route; start the service with pushbench.engine=" + engine);
    }

    HttpStatus status() {
        return status;
    }
}
