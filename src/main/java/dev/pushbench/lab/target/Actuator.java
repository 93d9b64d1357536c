package dev.pushbench.lab.target;

import dev.pushbench.lab.targetfile.Addresses;
import dev.pushbench.lab.targetfile.Target;
import dev.pushbench.lab.targetfile.Variables;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a server's Actuator. Whatever the server lacks or does not answer in time is simply absent. */
public final class Actuator {
    /** For a server that is not pushbench, which is asked nothing. */
    static final Actuator NONE = new Actuator(null);

    private static final JsonMapper JSON = new JsonMapper();

    private final @Nullable MonitoringEndpoint root;

    /** Memory in use after a full collection. */
    public record Memory(long heapBytes, @Nullable Long directBytes) {}

    private Actuator(@Nullable MonitoringEndpoint root) {
        this.root = root;
    }

    static Actuator of(Target target, @Nullable String token) {
        return new Actuator(new MonitoringEndpoint(
                URI.create(Addresses.base(target, Variables.NONE) + "/actuator/"),
                token == null ? Map.of() : Map.of("Authorization", "Bearer " + token),
                Addresses.trust(target)));
    }

    boolean isHealthy() {
        return call("GET", "health").isPresent();
    }

    public Meters meters() {
        return call("GET", "prometheus").map(Meters::parse).orElse(Meters.NONE);
    }

    public Optional<String> engine() {
        return json("GET", "info")
                .map(info -> info.path("pushbench").path("engine").asString(""))
                .filter(engine -> engine.matches("[a-z-]{1,40}"));
    }

    public Optional<Memory> collectGarbage() {
        return json("POST", "gc")
                .filter(memory -> memory.path("heapBytes").isNumber())
                .map(memory -> new Memory(
                        memory.path("heapBytes").asLong(),
                        memory.path("directBytes").isNumber()
                                ? memory.path("directBytes").asLong()
                                : null));
    }

    private Optional<JsonNode> json(String method, String endpoint) {
        try {
            return call(method, endpoint).map(JSON::readTree);
        } catch (JacksonException notJson) {
            return Optional.empty();
        }
    }

    private Optional<String> call(String method, String endpoint) {
        return root == null ? Optional.empty() : root.below(endpoint).tryCall(method);
    }
}
