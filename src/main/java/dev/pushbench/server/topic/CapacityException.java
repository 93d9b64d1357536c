package dev.pushbench.server.topic;

/** The service has no room for a request now, but may have later. The message names the limit. */
public final class CapacityException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CapacityException(String message) {
        super(message, null, false, false);
    }
}
