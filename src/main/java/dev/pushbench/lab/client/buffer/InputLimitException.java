package dev.pushbench.lab.client.buffer;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A message outgrew what a client may hold. Asking for it again would only repeat that. */
@API(status = INTERNAL)
public final class InputLimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InputLimitException(String message) {
        super(message, null, false, false);
    }
}
