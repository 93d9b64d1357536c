package dev.pushbench.lab.client.http;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.targetfile.Variables;
import java.util.List;
import java.util.function.Function;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** One client's endpoint for a route, which is worked out again only if the route's values change. Confined to its loop. */
@API(status = INTERNAL)
public final class RouteEndpoint {
    private final Variables variables;
    private final Function<Variables, Endpoint> factory;

    /** The variables of the route that may change. */
    private final List<String> changing;

    private List<String> values = List.of();
    private @Nullable Endpoint endpoint;

    RouteEndpoint(List<String> changing, Variables variables, Function<Variables, Endpoint> factory) {
        this.variables = variables;
        this.factory = factory;
        this.changing = changing;
        // A host is best looked up before any clock runs.
        this.endpoint = changing.isEmpty() ? factory.apply(variables) : null;
    }

    /** For the next connection or request. It throws a {@link LabException} if a saved value is missing or unfit. */
    public Endpoint get() {
        return changing.isEmpty() ? requireNonNull(endpoint) : get(variables.frozen());
    }

    /** For a connection that no request is sent on yet, which uses up no {@code ${seq}}. */
    public Endpoint peek() {
        return get(name -> Variables.isFresh(name) ? "0" : variables.get(name));
    }

    /** Whether all the saved values that it needs are there. */
    public boolean isKnown() {
        try {
            changing.stream().filter(name -> !Variables.isFresh(name)).forEach(variables::get);
            return true;
        } catch (LabException missing) {
            return false;
        }
    }

    public boolean varies() {
        return !changing.isEmpty();
    }

    Endpoint get(Variables ofRequest) {
        List<String> now = changing.isEmpty()
                ? values
                : changing.stream().map(ofRequest::get).toList();
        if (endpoint == null || !now.equals(values)) {
            endpoint = factory.apply(ofRequest);
            values = now;
        }
        return endpoint;
    }
}
