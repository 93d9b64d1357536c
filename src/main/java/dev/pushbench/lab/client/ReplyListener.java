package dev.pushbench.lab.client;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.function.Supplier;
import org.apiguardian.api.API;

/** Told, on its client's event loop, how one streamed reply goes. */
@API(status = INTERNAL)
public interface ReplyListener {

    enum Outcome {
        FINISHED,
        /** It began, and ended before it was done. */
        TRUNCATED,
        /** The server answered with something other than a reply. */
        REFUSED,
        /** No answer came, or the reply reported an error. */
        FAILED
    }

    /** The server has accepted the request. */
    void began();

    void token(String text, long arrivalNanos);

    /** The last call. The detail is the cause, or for a finished reply its last event if that had no token. */
    void ended(Outcome outcome, Supplier<String> detail);
}
