package dev.pushbench.server.topic;

import java.time.Duration;

/** The service has no room for a request now, but may have later. The message names the limit. */
public final class CapacityException extends RuntimeException {
    /** How long a client is told to wait. */
    public static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private static final long serialVersionUID = 1;

    public CapacityException(String message) {
        super(message, null, false, false);
    }
}
