package dev.pushbench.lab.client;

/** A message outgrew what a client may hold. Asking for it again would only repeat that. */
final class InputLimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InputLimitException(String message) {
        super(message, null, false, false);
    }
}
