package dev.pushbench.junit;

import static java.util.Objects.requireNonNull;

import dev.pushbench.lab.targetfile.TargetFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The service under test: where it is, and how clients talk to it. It cannot be changed; each method returns a new one.
 *
 * <pre>{@code
 * Target.at("http://127.0.0.1:" + port).sse("/events/${topic}", "/publish/${topic}")
 * Target.in(container, 8080).describedBy(Path.of("src/test/resources/target.yaml"))
 * Target.of(Path.of("staging.yaml"))
 * }</pre>
 *
 * In a route, {@code ${topic}} stands for a name that is new in each run. A target with no description is taken to have
 * the routes of pushbench's own server.
 */
public final class Target {
    private static final String PUSHBENCH_TOKEN = "PUSHBENCH_TOKEN";

    private final @Nullable URI url;
    private final @Nullable ContainerPort container;
    private final @Nullable Path file;
    private final @Nullable String yaml;
    private final Map<String, String> variables;

    private Target(
            @Nullable URI url,
            @Nullable ContainerPort container,
            @Nullable Path file,
            @Nullable String yaml,
            Map<String, String> variables) {
        this.url = url;
        this.container = container;
        this.file = file;
        this.yaml = yaml;
        this.variables = variables;
    }

    /** A service that is running at {@code http://host:port} or {@code https://host}. */
    public static Target at(String url) {
        return new Target(TargetFile.address(url), null, null, null, Map.of());
    }

    /** The same as {@link #at(String)}. */
    public static Target at(URI url) {
        return at(url.toString());
    }

    /**
     * A service on an exposed port of a started container of Testcontainers 1 or 2. If the test restarts the container, the
     * clients follow it to its new mapped port.
     *
     * @param container a {@code GenericContainer}; its type is left open so that pushbench needs no Testcontainers
     */
    public static Target in(AutoCloseable container, int port) {
        return new Target(null, new ContainerPort(container, port), null, null, Map.of());
    }

    /** The service at a target file's own {@code url}. A {@code command} there is started for each test, and ended. */
    public static Target of(Path file) {
        return new Target(null, null, requireNonNull(file), null, Map.of());
    }

    /** Takes the routes from a target file. Its {@code url} may be missing; that and any {@code command} are not used. */
    public Target describedBy(Path file) {
        return new Target(url, container, requireNonNull(file), null, variables);
    }

    /** Like {@link #describedBy}, with the file's text. */
    public Target describedAs(String yaml) {
        return new Target(url, container, null, requireNonNull(yaml), variables);
    }

    /** Clients get Server-Sent Events from the one route, and a message is the body of a POST to the other. */
    public Target sse(String events, String publish) {
        // Spring sends no headers before a stream's first event.
        return describedAs("{sse: {url: %s, answers-at-once: false}, publish: {http: %s}}"
                .formatted(quoted(events), quoted(publish)));
    }

    /** Clients speak STOMP on a WebSocket at the endpoint, subscribe to the one destination and send to the other. */
    public Target stomp(String endpoint, String subscribeTo, String sendTo) {
        return describedAs("{ws: {url: %s, stomp: {destination: %s}}, publish: {stomp: {destination: %s}}}"
                .formatted(quoted(endpoint), quoted(subscribeTo), quoted(sendTo)));
    }

    /** Clients open a WebSocket at the route, and each text frame that one sends there is a message to all. */
    public Target webSocket(String route) {
        return describedAs("{ws: {url: %s}, publish: {ws: {send: '${message}'}}}".formatted(quoted(route)));
    }

    /**
     * Gives {@code ${env.NAME}} a value, as an environment variable would. Pushbench's own routes take their token from
     * {@code PUSHBENCH_TOKEN}.
     */
    public Target env(String name, String value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(name, value);
        return new Target(url, container, file, yaml, Map.copyOf(changed));
    }

    /** As a scalar of YAML. */
    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Null unless the service is in a container. */
    @Nullable
    ContainerPort container() {
        return container;
    }

    /** @param detour where clients go instead of the target's own address; null for none */
    dev.pushbench.lab.targetfile.Target read(@Nullable URI detour) {
        URI address = detour != null ? detour : container != null ? container.url() : url;
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(variables);
        if (file != null) {
            return TargetFile.read(file, environment, address);
        }
        if (yaml != null) {
            return TargetFile.parse("service", yaml, environment, address);
        }
        String token = environment.getOrDefault(PUSHBENCH_TOKEN, "");
        return TargetFile.own(requireNonNull(address), token.isEmpty() ? null : token, true);
    }
}
