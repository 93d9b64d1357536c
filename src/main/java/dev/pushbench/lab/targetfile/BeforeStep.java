package dev.pushbench.lab.targetfile;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A request that a client makes before it connects.
 *
 * @param name its number, method and path as the file has them, with no secret
 * @param fileHeaders the names of those of the file's own headers that can be filled in by then
 * @param save where each value stands in the reply, by its name
 */
@API(status = INTERNAL)
public record BeforeStep(
        String name,
        Protocol.Request request,
        Set<String> fileHeaders,
        Acceptance acceptance,
        @Nullable String idempotencyHeader,
        Map<String, Protocol.Source> save,
        Scope scope) {

    /** How often the request is made. */
    public enum Scope {
        CONNECTION,
        CLIENT,
        RUN
    }
}
